/** Creates or changes a calendar. Its dates can be typed, pasted, imported, or clicked in a month. */

import { Checkbox, Group, Textarea, TextInput } from '@mantine/core';
import { Calendar as Month } from '@mantine/dates';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useMemo, useState } from 'react';
import { calendarDays, listDays } from '../../../../src/common/calendar-days.js';
import { ApiError, hasStatus, problemAt } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import { Allowed } from '../../api/permissions.js';
import { basedOn, NO_REVISION, PRECONDITION_FAILED } from '../../api/revisions.js';
import type { Calendar } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { MONTH_LABELS } from '../../components/month-labels.js';
import { DifferenceTable } from '../changes/difference-table.js';
import { contentOf, differences } from '../changes/differences.js';
import { ManagedWarning } from '../changes/managed.js';
import { mergeDrafts } from '../changes/merge.js';
import { linesOf, parseLines } from './date-lines.js';
import { ImportButton } from './import-button.js';

const WEEKDAYS = ['MON', 'TUE', 'WED', 'THU', 'FRI', 'SAT', 'SUN'] as const;
export const WEEKDAY_NAMES = {
  MON: 'Monday',
  TUE: 'Tuesday',
  WED: 'Wednesday',
  THU: 'Thursday',
  FRI: 'Friday',
  SAT: 'Saturday',
  SUN: 'Sunday',
};

/** Saves only over the revision that was seen. After a conflict, `onConflict` gets the current one, if there still is one. */
async function saveCalendar(
  seen: Calendar | undefined,
  body: Calendar,
  onConflict: (current?: Calendar) => void,
): Promise<void> {
  const path = { name: body.name };
  try {
    const header = basedOn(seen?.revision ?? NO_REVISION);
    await answer(api.PUT('/api/scheduler/calendars/{name}', { params: { path, header }, body }));
  } catch (error) {
    if (!hasStatus(error, PRECONDITION_FAILED)) throw error;
    const message = 'A calendar of this name exists already';
    if (!seen) throw new ApiError(409, message, [{ path: 'name', message }]);
    const all = await answer(api.GET('/api/scheduler/calendars', { params: { query: { withRevision: true } } }));
    const current = all.find(({ name }) => name === body.name);
    onConflict(current);
    throw new Error(
      current
        ? 'This calendar has been changed elsewhere meanwhile. The form now has those changes and yours. Check it, and save again.'
        : 'This calendar has been deleted elsewhere meanwhile. Saving again creates it again.',
    );
  }
}

const draftOf = (calendar: Calendar): { description: string; weekdays: string[]; lines: string[] } => ({
  description: calendar.description ?? '',
  weekdays: calendar.weekdays ?? [],
  lines: linesOf(listDays(calendar)).split('\n').filter(Boolean),
});

export function CalendarDialog({ calendar, onClose }: { calendar?: Calendar; onClose(): void }): ReactNode {
  const [opened] = useState(calendar);
  const [seen, setSeen] = useState(calendar);
  const [name, setName] = useState(seen?.name ?? '');
  const [description, setDescription] = useState(seen?.description ?? '');
  const [weekdays, setWeekdays] = useState<string[]>(seen?.weekdays ?? []);
  const [lines, setLines] = useState(seen ? linesOf(listDays(seen)) : '');
  const [typedLine, setTypedLine] = useState<string>();
  const { days, problem } = useMemo(() => parseLines(lines), [lines]);
  const { dates, names, ranges } = useMemo(() => calendarDays(days), [days]);
  const save = useMutation({
    mutationFn: async () => {
      if (problem) throw new ApiError(400, problem, [{ path: 'dates', message: problem }]);
      const chosen = WEEKDAYS.filter((weekday) => weekdays.includes(weekday));
      const typed = {
        name: seen?.name ?? name.trim(),
        description: description || undefined,
        weekdays: chosen,
        dates,
        names,
        ranges,
      };
      await saveCalendar(seen, typed, (current) => {
        setSeen(current ?? (seen && { ...seen, revision: NO_REVISION }));
        if (!seen || !current) return;
        const both = mergeDrafts(draftOf(seen), draftOf(typed), draftOf(current));
        setDescription(both.description);
        setWeekdays(both.weekdays);
        setLines(both.lines.join('\n'));
      });
    },
  });
  const values = JSON.stringify([name, description, weekdays, lines]);
  const [initialValues] = useState(values);

  const isInRange = (date: string): boolean => ranges.some(({ from, to }) => from <= date && date <= to);
  const toggle = (date: string): void => {
    if (problem || isInRange(date)) return;
    setLines(
      linesOf(dates.includes(date) ? days.filter(({ from }) => from !== date) : [...days, { from: date, to: date }]),
    );
  };
  // The line that is being typed is not yet a mistake.
  const isHalfTyped = typedLine !== undefined && problem?.startsWith(`“${typedLine}”`);
  return (
    <ActionDialog
      needs="admin"
      title={seen ? seen.name : 'New calendar'}
      confirm="Save"
      size="46rem"
      action={save}
      disabled={!name.trim()}
      hasChanges={values !== initialValues}
      fields={['name', 'description', 'weekdays', ...(problem ? ['dates'] : [])]}
      onClose={onClose}
    >
      <ManagedWarning owner={seen?.managedBy} />
      {seen !== opened && <DifferenceTable differences={differences(contentOf(opened), contentOf(seen))} zone="UTC" />}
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
      <Checkbox.Group
        label="Every week"
        value={weekdays}
        error={problemAt(save.error, 'weekdays')}
        onChange={setWeekdays}
      >
        <Group gap="sm" my={6}>
          {WEEKDAYS.map((weekday) => (
            <Checkbox key={weekday} value={weekday} label={WEEKDAY_NAMES[weekday].slice(0, 3)} />
          ))}
        </Group>
      </Checkbox.Group>
      <Group align="flex-start" justify="center" gap="lg">
        <Textarea
          label="Dates"
          description="A date or range on each line, with a name if you like. Or click the days."
          placeholder={'2027-01-01 New Year\n2027-12-20 to 2027-12-31'}
          flex="1 1 14rem"
          rows={11}
          wrap="off"
          styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
          value={lines}
          error={!isHalfTyped && problem}
          onBlur={() => setTypedLine(undefined)}
          onChange={({ target: { value, selectionStart } }) => {
            const isKeystroke = Math.abs(value.length - lines.length) === 1;
            const line = value.split('\n')[value.slice(0, selectionStart).split('\n').length - 1];
            setTypedLine(isKeystroke ? line?.trim() : undefined);
            if (save.error) save.reset();
            setLines(value);
          }}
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
      <Allowed to="admin">
        <ImportButton
          onRead={(added) => setLines(problem ? `${lines}\n${linesOf(added)}` : linesOf([...days, ...added]))}
        />
      </Allowed>
    </ActionDialog>
  );
}
