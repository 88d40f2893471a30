/** A schedule's deadline, and the channels that are told about it. */

import { MultiSelect, SimpleGrid } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { channelsFor } from '../../../../src/common/alert-routing.js';
import { useAlertChannels } from '../../api/lookups.js';
import { Panel } from '../../components/panel.js';
import { PolicyDurationField } from '../../components/policy-duration-field.js';
import { tagOf } from '../../components/tag-links.js';
import type { Draft } from './draft.js';

export function AlertFields({ form }: { form: UseFormReturnType<Draft> }): ReactNode {
  const channels = useAlertChannels().data;
  const { alertChannels, tags } = form.values;
  const told = channelsFor(channels ?? [], { alertChannels, tags: tags.map(tagOf) });
  const outcome = told.length > 0 ? `Its alerts go to ${told.join(', ')}.` : 'Its alerts go to no channel.';
  return (
    <Panel title="Alerts" description="A run that fails or times out always raises an alert.">
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        <PolicyDurationField
          label="Must succeed within"
          placeholder="No deadline"
          description="From the slot. Also catches a run that hangs or never starts."
          {...form.getInputProps('succeedWithin')}
        />
        <MultiSelect
          label="Alert channels"
          placeholder={alertChannels.length === 0 ? 'Chosen by its tags' : undefined}
          description={channels && outcome}
          nothingFoundMessage="No channel to pick. Channels are server settings."
          searchable
          data={[...new Set([...(channels ?? []).map(({ name }) => name), ...alertChannels])]}
          {...form.getInputProps('alertChannels')}
        />
      </SimpleGrid>
    </Panel>
  );
}
