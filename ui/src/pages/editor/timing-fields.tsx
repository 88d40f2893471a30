/** When a schedule runs: its crons, their zones, and its bounds. */

import { Button, type ComboboxLikeProps, Group, SimpleGrid, Stack, Text, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { randomId } from '@mantine/hooks';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { serverNow } from '../../api/connection.js';
import { WallClockField } from '../../components/instant-field.js';
import { Panel } from '../../components/panel.js';
import { SuggestField } from '../../components/suggest-field.js';
import { DAY } from '../../time/format.js';
import { serverZoneNames } from '../../time/zone-table.js';
import { dateIn, VIEWER_ZONE } from '../../time/zones.js';
import type { Draft } from './draft.js';
import classes from './editor.module.css';
import { FieldWarnings } from './field-warnings.js';
import { RemoveButton } from './remove-button.js';

const PRESETS = {
  'Every minute': '0 * * * * *',
  'Every 15 minutes': '0 */15 * * * *',
  'Every 90 minutes': '@every 90m',
  Hourly: '0 0 * * * *',
  Nightly: '0 0 4 * * *',
  Weekdays: '0 0 9 * * MON-FRI',
  Weekly: '0 0 9 * * MON',
  Monthly: '0 0 0 1 * *',
  'Month end': '0 0 18 L * *',
};

const zones = (): string[] => [...new Set(['UTC', VIEWER_ZONE, ...serverZoneNames()])];

/** "new york" finds America/New_York. A complete name offers every zone, so that another can be picked. */
const matchZones: ComboboxLikeProps['filter'] = ({ options, search }) => {
  const wanted = zones().includes(search) ? '' : search.trim().toLowerCase().replaceAll(' ', '_');
  return options.filter((option) => 'label' in option && option.label.toLowerCase().includes(wanted));
};

interface TimingFieldsProps {
  form: UseFormReturnType<Draft>;
  zone: string;
  /** What the preview found wrong, by field. */
  liveErrors: Record<string, string>;
  meaning: string | undefined;
}

export function TimingFields({ form, zone, liveErrors, meaning }: TimingFieldsProps): ReactNode {
  const { crons } = form.values;
  const field = (path: string): ReturnType<typeof form.getInputProps> => ({
    ...form.getInputProps(path),
    error: form.errors[path] ?? liveErrors[path],
  });
  const tomorrow = `${dateIn(serverNow() + DAY, zone)}T09:00`;
  const presets = { ...PRESETS, 'Every two weeks': `@every 2w from ${tomorrow}`, Once: `@at ${tomorrow}` };
  const lastCron = `crons.${crons.length - 1}.cronExpression`;
  const add = (
    <Button
      variant="subtle"
      size="compact-xs"
      leftSection={<Plus size={13} />}
      onClick={() => form.insertListItem('crons', { cronExpression: PRESETS.Weekly, zoneId: zone, key: randomId() })}
    >
      Add another cron
    </Button>
  );
  return (
    <Panel title="When" actions={add}>
      <Stack gap="sm">
        {crons.map(({ key }, index) => (
          <div key={key} className={classes.row}>
            <TextInput
              label={crons.length > 1 ? `Cron ${index + 1}` : 'Cron'}
              description="Six fields from the seconds, a crontab or Quartz line, @every or @at"
              flex="1 1 16rem"
              styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
              autoComplete="off"
              autoCapitalize="none"
              spellCheck={false}
              {...field(`crons.${index}.cronExpression`)}
            />
            <Stack gap="sm" className={classes.cronWarnings}>
              <FieldWarnings at={`cron ${index}`} />
            </Stack>
            <SuggestField
              label={crons.length > 1 ? `Zone ${index + 1}` : 'Zone'}
              placeholder="The server's zone"
              flex="1 1 16rem"
              data={zones()}
              filter={matchZones}
              selectFirstOptionOnChange={!zones().includes(crons[index]?.zoneId ?? '')}
              {...field(`crons.${index}.zoneId`)}
            />
            {crons.length > 1 && (
              <RemoveButton label={`Remove cron ${index + 1}`} onClick={() => form.removeListItem('crons', index)} />
            )}
          </div>
        ))}
        <Text fw={550} size="md" mih="1.5em" aria-live="polite">
          {meaning}
        </Text>
        <Group gap={6} role="group" aria-label="Presets">
          {Object.entries(presets).map(([label, cron]) => (
            <Button
              key={label}
              variant={crons.at(-1)?.cronExpression === cron ? 'light' : 'default'}
              size="compact-sm"
              fz="xs"
              onClick={() => form.setFieldValue(lastCron, cron)}
            >
              {label}
            </Button>
          ))}
        </Group>
        <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm" mt={4}>
          <WallClockField
            label="Not before"
            description={`Optional, in ${zone}`}
            zone={zone}
            {...field('scheduleStartTime')}
          />
          <WallClockField
            label="Not after"
            description={`Optional, in ${zone}`}
            zone={zone}
            {...field('scheduleEndTime')}
          />
        </SimpleGrid>
        <FieldWarnings at="bounds" />
      </Stack>
    </Panel>
  );
}
