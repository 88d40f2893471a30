/** How long a run may last, and how many runs of a group may go at once. */

import { SimpleGrid, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { NumberField } from '../../components/number-field.js';
import { Panel } from '../../components/panel.js';
import { PolicyDurationField } from '../../components/policy-duration-field.js';
import { countOf } from '../../time/format.js';
import type { Draft } from './draft.js';

export function LimitFields({ form }: { form: UseFormReturnType<Draft> }): ReactNode {
  return (
    <Panel title="Limits on runs">
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm" verticalSpacing="md">
        <TextInput
          label="Concurrency group"
          placeholder="No group"
          description="Schedules that give the same name share one limit."
          {...form.getInputProps('concurrencyGroup')}
        />
        <NumberField
          min={1}
          max={10_000}
          meaning={(count) => `At most ${countOf(count, 'run')} of the group at once`}
          label="Runs at once"
          placeholder="1"
          description="Other slots wait. The group's lowest limit applies."
          {...form.getInputProps('concurrencyLimit')}
        />
        <PolicyDurationField
          label="Stop a run after"
          placeholder="No limit"
          description="A longer run is terminated, and counts as timed out."
          {...form.getInputProps('timeout')}
        />
      </SimpleGrid>
    </Panel>
  );
}
