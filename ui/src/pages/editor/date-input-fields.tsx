/** The dates that are computed for each run and added to its input, each with its value for the next run. */

import { Button, Code, Group, NativeSelect, Stack, Text, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { randomId } from '@mantine/hooks';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { asSentence, problemsOf } from '../../api/api-error.js';
import { Panel } from '../../components/panel.js';
import { SuggestField } from '../../components/suggest-field.js';
import { DATE_SOURCE_WORDS } from '../../schedule-words/state.js';
import type { Draft } from './draft.js';
import classes from './editor.module.css';
import type { LivePreview } from './preview-panel.js';
import { RemoveButton } from './remove-button.js';

const SOURCES = Object.entries(DATE_SOURCE_WORDS).map(([value, label]) => ({ value, label }));
const PERIODS = [{ value: '', label: 'As it is' }, 'minute', 'hour', 'day', 'week', 'month', 'quarter', 'year'];
const FORMATS = ['yyyy-MM-dd', 'yyyy-MM', 'iso', 'epoch-ms', 'epoch-s'];

/** For the form's `validate`. An object cannot hold a name twice, so the server would never see the first. */
export function problemInDateInputName(name: string, { dateInputs }: Draft): string | undefined {
  if (name.trim() === '') return 'Give it a name';
  return dateInputs.filter((row) => row.name.trim() === name.trim()).length > 1 ? 'This name is used twice' : undefined;
}

interface DateInputFieldsProps {
  form: UseFormReturnType<Draft>;
  preview: LivePreview;
}

function DateInputRow({ form, preview, index }: DateInputFieldsProps & { index: number }): ReactNode {
  const name = form.values.dateInputs[index]?.name.trim() ?? '';
  const field = (key: string): ReturnType<typeof form.getInputProps> => {
    const props = form.getInputProps(`dateInputs.${index}.${key}`);
    const path = `policy.inputs.${name}${key === 'name' ? '' : `.${key}`}`;
    const problem = problemsOf(preview.error).find((each) => each.path === path);
    return { ...props, error: props.error ?? (problem && asSentence(problem.message)) };
  };
  const value = preview.data?.slots?.[0]?.inputs?.[name];
  return (
    <Stack gap={4} role="group" aria-label={`Date ${index + 1}`}>
      <div className={classes.row}>
        <TextInput label="Input name" placeholder="day" flex="1 1 7rem" {...field('name')} />
        <NativeSelect label="Taken from" flex="1 1 9rem" data={SOURCES} {...field('from')} />
        <TextInput label="Add" placeholder="-1d" flex="1 1 5rem" {...field('add')} />
        <NativeSelect label="Start of" flex="1 1 6rem" data={PERIODS} {...field('startOf')} />
        <SuggestField
          selectFirstOptionOnChange={false}
          label="Format"
          placeholder="iso"
          flex="1 1 8rem"
          data={FORMATS}
          filter={({ options }) => options}
          {...field('format')}
        />
        <RemoveButton label={`Remove date ${index + 1}`} onClick={() => form.removeListItem('dateInputs', index)} />
      </div>
      {value !== undefined && (
        <Text size="xs" c="dimmed">
          In the next run: <Code>{JSON.stringify(value)}</Code>
          {form.values.dateInputs[index]?.from === 'last-success' && value === null && ' until a run has succeeded'}
        </Text>
      )}
    </Stack>
  );
}

export function DateInputFields({ form, preview }: DateInputFieldsProps): ReactNode {
  const add = (): void =>
    form.insertListItem('dateInputs', {
      name: '',
      from: 'slot',
      add: '',
      startOf: '',
      format: 'yyyy-MM-dd',
      key: randomId(),
    });
  return (
    <Panel title="Dates as inputs">
      <Stack gap="sm">
        {form.values.dateInputs.map(({ key }, index) => (
          <DateInputRow key={key} form={form} preview={preview} index={index} />
        ))}
        <Group gap="xs">
          <Button variant="default" size="xs" leftSection={<Plus size={13} />} onClick={add}>
            Add a date
          </Button>
          <Text size="xs" c="dimmed">
            Such as yesterday's date. A late or backfilled run gets the same value as a punctual one.
          </Text>
        </Group>
      </Stack>
    </Panel>
  );
}
