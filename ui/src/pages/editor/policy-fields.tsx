/** A field for each key of the policy, and for catch-up. */

import { MultiSelect, NativeSelect, SimpleGrid, Stack } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useCalendars } from '../../api/lookups.js';
import { DurationField, NumberField } from '../../components/number-field.js';
import { Panel } from '../../components/panel.js';
import { PolicyDurationField } from '../../components/policy-duration-field.js';
import { DAYLIGHT_SAVING_WORDS, ON_EXCLUDED_WORDS, OVERLAP_WORDS } from '../../schedule-words/state.js';
import { countOf } from '../../time/format.js';
import { DependencyFields } from './dependency-fields.js';
import type { Draft } from './draft.js';

const DAYLIGHT_SAVING_NOTES = {
  'wall-clock': 'A skipped time does not run; a repeated one runs twice.',
  once: 'Just after the gap, or at the first of the two.',
};

function optionsOf(words: Record<string, string>): { value: string; label: string }[] {
  return Object.entries(words).map(([value, label]) => ({ value, label }));
}

export function PolicyFields({ form }: { form: UseFormReturnType<Draft> }): ReactNode {
  const calendars = useCalendars().data?.map(({ name }) => name) ?? [];
  const { catchUp, daylightSaving, excludeCalendars, onExcluded } = form.values;
  return (
    <Panel title="Policy">
      <Stack gap="md">
        <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm" verticalSpacing="md">
          <NativeSelect
            label="If an earlier run is still going"
            description="Also for manual runs, catch-up and backfill."
            data={optionsOf(OVERLAP_WORDS)}
            {...form.getInputProps('overlap')}
          />
          <NativeSelect
            label="When the clocks change"
            description={DAYLIGHT_SAVING_NOTES[daylightSaving]}
            data={optionsOf(DAYLIGHT_SAVING_WORDS)}
            {...form.getInputProps('daylightSaving')}
          />
          <NativeSelect
            label="After an outage"
            description="Slots that do not run are recorded as missed."
            data={optionsOf({ latest: 'Run only the latest slot', all: 'Run every missed slot' })}
            value={catchUp ? 'all' : 'latest'}
            onChange={(event) => form.setFieldValue('catchUp', event.target.value === 'all')}
          />
          <PolicyDurationField
            label="Catch-up window"
            placeholder="No limit"
            description="A slot later than this is missed. Such as 2 hours."
            {...form.getInputProps('catchUpWindow')}
          />
          <DurationField
            unit="second"
            max={86_400}
            label="Jitter, in seconds"
            placeholder="The server's"
            description="Delays every slot by the same amount, at most this."
            {...form.getInputProps('jitterSeconds')}
          />
          <MultiSelect
            label="Not on the dates of"
            placeholder={excludeCalendars.length === 0 ? 'No calendar' : undefined}
            description="Shared calendars, read in the schedule's zone."
            nothingFoundMessage="No calendar to pick"
            searchable
            data={[...new Set([...calendars, ...excludeCalendars])]}
            {...form.getInputProps('excludeCalendars')}
          />
          {(excludeCalendars.length > 0 || onExcluded !== 'skip') && (
            <NativeSelect
              label="On an excluded day"
              description="A moved run keeps its time of day, and its original scheduled time."
              data={optionsOf(ON_EXCLUDED_WORDS)}
              {...form.getInputProps('onExcluded')}
            />
          )}
          <NumberField
            min={1}
            max={1_000_000}
            meaning={(count) => `Pauses after ${countOf(count, 'failure')} in a row`}
            label="Pause after failures"
            placeholder="Never"
            description="This many failed runs in a row pause the schedule."
            {...form.getInputProps('pauseAfterFailures')}
          />
          <NumberField
            min={1}
            max={2 ** 31 - 1}
            meaning={(count) => `Ends after ${countOf(count, 'start')}`}
            label="Most runs"
            placeholder="No limit"
            description="The schedule ends after this many starts."
            {...form.getInputProps('maxRuns')}
          />
        </SimpleGrid>
        <DependencyFields form={form} />
      </Stack>
    </Panel>
  );
}
