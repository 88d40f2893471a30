/** What a schedule starts: the workflow and its input. */

import { Anchor, Group, Radio, SimpleGrid, Stack, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { parseTypedObject } from '../../api/json.js';
import { useWorkflowNames } from '../../api/lookups.js';
import { NumberField } from '../../components/number-field.js';
import { Panel } from '../../components/panel.js';
import { SuggestField } from '../../components/suggest-field.js';
import { paths } from '../../shell/paths.js';
import type { Draft } from './draft.js';
import { FieldWarnings } from './field-warnings.js';
import { tidyField } from './tidy-field.js';
import { UrlCallFields } from './url-call-fields.js';

export function problemInInput(text: string): string | null {
  try {
    parseTypedObject(text);
    return null;
  } catch (error) {
    return error instanceof Error ? error.message : 'Not valid JSON';
  }
}

function noteOn(known: readonly string[] | undefined, isInline: boolean): ReactNode {
  if (isInline) return 'Its definition is stored in the schedule, and stays as it is.';
  if (known?.length !== 0) return undefined;
  return (
    <>
      No workflow is registered yet. Choose “Call a URL”, or{' '}
      <Anchor component={Link} to={paths.workflows} inherit underline="always">
        register one
      </Anchor>
      .
    </>
  );
}

interface WorkflowFieldsProps {
  form: UseFormReturnType<Draft>;
  /** The schedule holds a definition that the editor cannot change. */
  isInline: boolean;
}

export function WorkflowFields({ form, isInline }: WorkflowFieldsProps): ReactNode {
  return (
    <Panel title="What it starts">
      <Stack gap="sm">
        {!isInline && (
          <Radio.Group aria-label="What it starts" {...form.getInputProps('starts')}>
            <Group gap="lg">
              <Radio value="workflow" label="Start a workflow" />
              <Radio value="url" label="Call a URL" />
            </Group>
          </Radio.Group>
        )}
        {form.values.starts === 'url' ? (
          <>
            <UrlCallFields form={form} />
            <FieldWarnings at="workflow" />
          </>
        ) : (
          <NamedWorkflowFields form={form} isInline={isInline} />
        )}
      </Stack>
    </Panel>
  );
}

function NamedWorkflowFields({ form, isInline }: WorkflowFieldsProps): ReactNode {
  const known = useWorkflowNames();
  return (
    <>
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        <SuggestField
          label="Workflow"
          placeholder="Pick or type a name"
          description={noteOn(known, isInline)}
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
      <FieldWarnings at="workflow" />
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
    </>
  );
}
