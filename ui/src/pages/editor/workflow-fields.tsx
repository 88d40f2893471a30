/** What a schedule starts: the workflow and its input. */

import { SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { parseTypedObject } from '../../api/json.js';
import { useWorkflowNames } from '../../api/lookups.js';
import { NumberField } from '../../components/number-field.js';
import { Panel } from '../../components/panel.js';
import { SuggestField } from '../../components/suggest-field.js';
import type { Draft } from './draft.js';
import { tidyField } from './tidy-field.js';

export function problemInInput(text: string): string | null {
  try {
    parseTypedObject(text);
    return null;
  } catch (error) {
    return error instanceof Error ? error.message : 'Not valid JSON';
  }
}

function noteOn(workflow: string, known: readonly string[] | undefined, isInline: boolean): string | undefined {
  if (isInline) return 'Its definition is stored in the schedule, and stays as it is.';
  if (known?.length === 0) return 'No workflow is registered yet. Slots fail to start until this one is.';
  if (workflow && known && !known.includes(workflow)) return 'Not registered. Slots fail to start until it is.';
  return undefined;
}

export function WorkflowFields({ form, isInline }: { form: UseFormReturnType<Draft>; isInline: boolean }): ReactNode {
  const known = useWorkflowNames();
  return (
    <Panel title="What it starts">
      <Stack gap="sm">
        <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
          <SuggestField
            label="Workflow"
            placeholder="Pick or type a name"
            description={noteOn(form.values.workflow, known, isInline)}
            data={known}
            limit={100}
            readOnly={isInline}
            {...form.getInputProps('workflow')}
            onBlur={() => tidyField(form, 'workflow', [...(known ?? []), form.getInitialValues().workflow])}
          />
          <NumberField
            label="Version"
            placeholder="Latest"
            min={1}
            max={2 ** 31 - 1}
            readOnly={isInline}
            {...form.getInputProps('version')}
          />
        </SimpleGrid>
        <Textarea
          label="Input"
          placeholder='{ "region": "eu" }'
          description="A JSON object. Each run also gets scheduledTime and executionTime."
          autosize
          minRows={3}
          maxRows={16}
          spellCheck={false}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          {...form.getInputProps('input')}
        />
        <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
          <TextInput label="Correlation id" {...form.getInputProps('correlationId')} />
          <NumberField label="Priority" placeholder="0" max={99} {...form.getInputProps('priority')} />
        </SimpleGrid>
      </Stack>
    </Panel>
  );
}
