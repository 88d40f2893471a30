/** The schedules that must have completed before this one starts. */

import { Button, Group, Text } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import { randomId, useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { answer, api } from '../../api/client.js';
import { PolicyDurationField } from '../../components/policy-duration-field.js';
import { SuggestField } from '../../components/suggest-field.js';
import type { Draft } from './draft.js';
import classes from './editor.module.css';
import { RemoveButton } from './remove-button.js';
import { tidyField } from './tidy-field.js';

function useScheduleNames(typed: string): string[] {
  const [scheduleName] = useDebouncedValue(typed, 200);
  const { data } = useQuery({
    queryKey: ['schedule-names', scheduleName],
    queryFn: () =>
      answer(
        api.GET('/api/scheduler/schedules/search', { params: { query: { scheduleName, size: 20, summary: true } } }),
      ),
    placeholderData: keepPreviousData,
    refetchInterval: false,
  });
  return data?.results.map(({ name }) => name) ?? [];
}

function Dependency({ form, index }: { form: UseFormReturnType<Draft>; index: number }): ReactNode {
  const path = `dependsOn.${index}.schedule`;
  const typed = form.values.dependsOn[index]?.schedule ?? '';
  const names = useScheduleNames(typed.trim());
  const stored = form.getInitialValues().dependsOn.map(({ schedule }) => schedule);
  return (
    <div className={classes.row}>
      <SuggestField
        label="Wait for the schedule"
        flex="2 1 14rem"
        data={names.filter((name) => name !== form.values.name)}
        {...form.getInputProps(path)}
        onBlur={() => tidyField(form, path, [...names, ...stored])}
      />
      <PolicyDurationField
        label="For at most"
        placeholder="1 hour"
        flex="1 1 8rem"
        {...form.getInputProps(`dependsOn.${index}.timeout`)}
      />
      <RemoveButton label={`Remove dependency ${index + 1}`} onClick={() => form.removeListItem('dependsOn', index)} />
    </div>
  );
}

export function DependencyFields({ form }: { form: UseFormReturnType<Draft> }): ReactNode {
  return (
    <>
      {form.values.dependsOn.map(({ key }, index) => (
        <Dependency key={key} form={form} index={index} />
      ))}
      <Group gap="xs">
        <Button
          variant="default"
          size="xs"
          leftSection={<Plus size={13} />}
          onClick={() => form.insertListItem('dependsOn', { schedule: '', timeout: '', key: randomId() })}
        >
          Add a dependency
        </Button>
        <Text size="xs" c="dimmed">
          A slot waits until the other schedule's latest slot has completed, and is skipped if that fails.
        </Text>
      </Group>
    </>
  );
}
