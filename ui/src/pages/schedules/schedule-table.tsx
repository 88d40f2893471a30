/** One page of schedules, a row each. */

import { Checkbox, Group, Table, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Allowed } from '../../api/permissions.js';
import type { ScheduleOverview } from '../../api/types.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { Status } from '../../components/status.js';
import { TagLinks } from '../../components/tag-links.js';
import { Countdown, Time } from '../../components/times.js';
import { cronsOf, pauseInWords, STATES } from '../../schedule-words/state.js';
import { ManagedMark } from '../changes/managed.js';
import { OutcomeStrip } from './outcome-strip.js';
import classes from './schedules.module.css';
import type { Selection } from './selection.js';

const SHOWN_TAGS = 3;

interface ScheduleTableProps {
  rows: ScheduleOverview[];
  selection: Selection;
  /** The rows are still those of the previous filter or page, so they cannot be ticked. */
  isOutdated: boolean;
}

export function ScheduleTable({ rows, selection, isOutdated }: ScheduleTableProps): ReactNode {
  const names = rows.map(({ schedule }) => schedule.name);
  const selected = names.filter((name) => selection.names.has(name)).length;
  return (
    <Table aria-label="Schedules" className={classes.table} highlightOnHover aria-busy={isOutdated}>
      <Table.Thead>
        <Table.Tr>
          <Table.Th>
            <Allowed to="operate">
              <Checkbox
                size="xs"
                aria-label="Select all on this page"
                disabled={isOutdated}
                checked={selected > 0 && selected === names.length}
                indeterminate={selected > 0 && selected < names.length}
                onChange={() => selection.mark(names, selected < names.length)}
              />
            </Allowed>
          </Table.Th>
          <Table.Th>Schedule</Table.Th>
          <Table.Th>When</Table.Th>
          <Table.Th w={170}>Next run, your time</Table.Th>
          <Table.Th w={140}>Last outcomes</Table.Th>
          <Table.Th w="17%">State</Table.Th>
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => (
          <Row key={row.schedule.name} row={row} selection={selection} isOutdated={isOutdated} />
        ))}
      </Table.Tbody>
    </Table>
  );
}

function Note({ children }: { children: string }): ReactNode {
  return (
    <Text size="xs" c="dimmed" lineClamp={2} title={children}>
      {children}
    </Text>
  );
}

function Row({ row, selection, isOutdated }: Omit<ScheduleTableProps, 'rows'> & { row: ScheduleOverview }): ReactNode {
  const { schedule, state, tags, cronInWords, lastRuns } = row;
  const { name, nextRunTime } = schedule;
  const isSelected = selection.names.has(name);
  const zones = new Set(cronsOf(schedule).map(({ zoneId }) => zoneId));
  return (
    <Table.Tr data-selected={isSelected}>
      <Table.Td>
        <Allowed to="operate">
          <Checkbox
            size="xs"
            aria-label={`Select ${name}`}
            disabled={isOutdated}
            checked={isSelected}
            onChange={() => selection.mark([name], !isSelected)}
          />
        </Allowed>
      </Table.Td>
      <Table.Td>
        <ScheduleLink name={name} fw={550} c="var(--mantine-color-text)" />
        <Group gap="2px 6px" mt={1}>
          <Note>{schedule.startWorkflowRequest.name}</Note>
          <ManagedMark owner={schedule.managedBy} />
          <TagLinks tags={tags.slice(0, SHOWN_TAGS)} />
          {tags.length > SHOWN_TAGS && <Note>{`+${tags.length - SHOWN_TAGS}`}</Note>}
        </Group>
      </Table.Td>
      <Table.Td>
        <Text lineClamp={2} title={cronInWords}>
          {cronInWords}
        </Text>
        <Note>{[...zones].join(', ')}</Note>
      </Table.Td>
      <Table.Td>
        {state === 'active' && nextRunTime ? (
          <>
            <Countdown to={nextRunTime} />
            <Text size="xs" c="dimmed">
              <Time at={nextRunTime} />
            </Text>
          </>
        ) : (
          <Text c="dimmed">None</Text>
        )}
      </Table.Td>
      <Table.Td>
        <OutcomeStrip runs={lastRuns} />
      </Table.Td>
      <Table.Td>
        <Status {...STATES[state]} />
        <Note>{schedule.unreadable ?? (schedule.paused ? pauseInWords(schedule) : '')}</Note>
      </Table.Td>
    </Table.Tr>
  );
}
