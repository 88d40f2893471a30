/** Creates or changes a calendar. Its dates can be typed, pasted, or clicked in a month. */

import { Group, Textarea, TextInput } from '@mantine/core';
import { Calendar as Month } from '@mantine/dates';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { ApiError, problemAt } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import type { Calendar } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { MONTH_LABELS } from '../../components/month-labels.js';
import { linesOf, parseLines } from './date-lines.js';

/** A save replaces the whole calendar, so it first makes sure that what it replaces is what was seen. */
async function saveCalendar(seen: Calendar | undefined, body: Calendar): Promise<void> {
  const stored = (await answer(api.GET('/api/scheduler/calendars'))).find(({ name }) => name === body.name);
  if (stored && !seen) {
    const message = 'A calendar of this name exists already';
    throw new ApiError(409, message, [{ path: 'name', message }]);
  }
  if (JSON.stringify(stored) !== JSON.stringify(seen))
    throw new Error('This calendar has been changed elsewhere meanwhile. Open it again.');
  await answer(api.PUT('/api/scheduler/calendars/{name}', { params: { path: { name: body.name } }, body }));
}

export function CalendarDialog({ calendar, onClose }: { calendar?: Calendar; onClose(): void }): ReactNode {
  const [seen] = useState(calendar);
  const [name, setName] = useState(seen?.name ?? '');
  const [description, setDescription] = useState(seen?.description ?? '');
  const [lines, setLines] = useState(seen ? linesOf(seen) : '');
  const [isTyping, setTyping] = useState(false);
  const { dates, ranges, problem } = useMemo(() => parseLines(lines), [lines]);
  const save = useMutation({
    mutationFn: () => saveCalendar(seen, { name, description: description || undefined, dates, ranges }),
  });

  const isInRange = (date: string): boolean => ranges.some(({ from, to }) => from <= date && date <= to);
  const toggle = (date: string): void => {
    if (problem || isInRange(date)) return;
    setLines(
      linesOf({ ranges, dates: dates.includes(date) ? dates.filter((other) => other !== date) : [...dates, date] }),
    );
  };
  return (
    <ActionDialog
      title={seen ? seen.name : 'New calendar'}
      confirm="Save"
      size="38rem"
      action={save}
      disabled={!name.trim() || problem !== undefined}
      fields={['name', 'description']}
      onClose={onClose}
    >
      {!seen && (
        <TextInput
          label="Name"
          placeholder="bank-holidays"
          data-autofocus
          value={name}
          error={problemAt(save.error, 'name')}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      <TextInput
        label="Description"
        value={description}
        error={problemAt(save.error, 'description')}
        onChange={(event) => setDescription(event.target.value)}
      />
      <Group align="flex-start" justify="center" gap="lg">
        <Textarea
          label="Dates"
          description="One date or range a line. Or click the days."
          placeholder={'2027-01-01\n2027-12-20 to 2027-12-31'}
          flex="1 1 14rem"
          rows={11}
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          value={lines}
          error={!isTyping && problem}
          onFocus={() => setTyping(!problem)}
          onBlur={() => setTyping(false)}
          onChange={(event) => setLines(event.target.value)}
        />
        <Month
          mt="sm"
          hideOutsideDates
          weekendDays={[]}
          ariaLabels={MONTH_LABELS}
          getDayProps={(date) => ({
            selected: dates.includes(date),
            inRange: isInRange(date),
            'aria-pressed': dates.includes(date) || isInRange(date),
            onClick: () => toggle(date),
          })}
        />
      </Group>
    </ActionDialog>
  );
}
