/** All that is set on a schedule, in words. What is unset is left out. */

import { Anchor, Code, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { urlCallOf } from '../../../../src/common/url-call.js';
import type { Policy, Schedule } from '../../api/types.js';
import { Fact, Facts } from '../../components/facts.js';
import { JsonView } from '../../components/json-view.js';
import { Panel } from '../../components/panel.js';
import { storedDurationInWords } from '../../components/policy-duration-field.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { ZonedTime } from '../../components/times.js';
import {
  cronsOf,
  DATE_SOURCE_WORDS,
  DAYLIGHT_SAVING_WORDS,
  ON_EXCLUDED_WORDS,
  OVERLAP_WORDS,
} from '../../schedule-words/state.js';
import { paths } from '../../shell/paths.js';
import { countOf, formatDuration } from '../../time/format.js';
import { DependentLinks, useDependents } from './dependents.js';

export function Settings({
  schedule,
  zone,
  inWords,
}: {
  schedule: Schedule;
  zone: string;
  inWords?: string;
}): ReactNode {
  const { startWorkflowRequest: request, scheduleStartTime, scheduleEndTime } = schedule;
  const call = urlCallOf(request.workflowDef);
  const dependents = useDependents(schedule.name);
  const crons = new Map(cronsOf(schedule).map((cron) => [`${cron.cronExpression} ${cron.zoneId}`, cron]));
  return (
    <Panel title="Settings">
      <Stack gap="sm">
        <Facts>
          <Fact label="When">{inWords}</Fact>
          <Fact label="Cron">
            {[...crons].map(([key, { cronExpression, zoneId }]) => (
              <div key={key}>
                <Code>{cronExpression}</Code> {zoneId}
              </div>
            ))}
          </Fact>
          <Fact label="From">{scheduleStartTime ? <ZonedTime at={scheduleStartTime} zone={zone} /> : undefined}</Fact>
          <Fact label="Until">{scheduleEndTime ? <ZonedTime at={scheduleEndTime} zone={zone} /> : undefined}</Fact>
          {call && (
            <Fact label="Calls">
              {call.method} {call.url}
            </Fact>
          )}
          <Fact label="Workflow">
            {request.name},{' '}
            {request.workflowDef ? 'defined inline' : request.version ? `version ${request.version}` : 'latest version'}
          </Fact>
          <Fact label="Correlation id">{request.correlationId}</Fact>
          <Fact label="Priority">{request.priority || undefined}</Fact>
          <Fact label="After an outage">
            {schedule.runCatchupScheduleInstances ? 'Run every missed slot' : 'Run only the latest slot'}
          </Fact>
          <PolicyFacts policy={schedule.policy ?? {}} />
          <Fact label="Needed by">{dependents && <DependentLinks {...dependents} />}</Fact>
          <Fact label="Last saved">
            <ZonedTime at={schedule.updatedTime} zone={zone} />
            {schedule.updatedBy && `, by ${schedule.updatedBy}`}
          </Fact>
        </Facts>
        {Object.keys(request.input ?? {}).length > 0 && <JsonView label="Input" value={request.input} />}
        {request.workflowDef && <JsonView label="Inline definition" value={request.workflowDef} />}
      </Stack>
    </Panel>
  );
}

function PolicyFacts({ policy }: { policy: Policy }): ReactNode {
  const { catchUpWindow, daylightSaving, jitterMaxMs, pauseAfterFailures, maxRuns } = policy;
  const { excludeCalendars = [], dependsOn = [] } = policy;
  return (
    <>
      <Fact label="Catch-up window">{catchUpWindow && storedDurationInWords(catchUpWindow)}</Fact>
      <Fact label="On overlap">{OVERLAP_WORDS[policy.overlap ?? 'allow']}</Fact>
      <Fact label="Daylight saving">{daylightSaving && DAYLIGHT_SAVING_WORDS[daylightSaving]}</Fact>
      <Fact label="Jitter">
        {jitterMaxMs !== undefined && (jitterMaxMs ? `Up to ${formatDuration(jitterMaxMs)}` : 'None')}
      </Fact>
      <Fact label="Pauses after">{pauseAfterFailures && `${countOf(pauseAfterFailures, 'failure')} in a row`}</Fact>
      <Fact label="Stops after">{maxRuns && countOf(maxRuns, 'run')}</Fact>
      <Fact label="Timeout">{policy.timeout && storedDurationInWords(policy.timeout)}</Fact>
      <Fact label="Concurrency">
        {policy.concurrency && `${countOf(policy.concurrency.limit, 'run')} at once in ${policy.concurrency.group}`}
      </Fact>
      <Fact label="Deadline">
        {policy.succeedWithin && `${storedDurationInWords(policy.succeedWithin)} after each slot`}
      </Fact>
      <Fact label="Alerts go to">{policy.alertChannels?.join(', ')}</Fact>
      <Fact label="Not on">
        {excludeCalendars.length > 0 && (
          <Group gap="0 12px">
            {excludeCalendars.map((name) => (
              <Anchor key={name} component={Link} to={`${paths.calendars}?${new URLSearchParams({ name })}`}>
                {name}
              </Anchor>
            ))}
          </Group>
        )}
      </Fact>
      <Fact label="On those days">{policy.onExcluded && ON_EXCLUDED_WORDS[policy.onExcluded]}</Fact>
      <Fact label="Dates as inputs">
        {policy.inputs &&
          Object.entries(policy.inputs).map(([name, { from, add, startOf, format }]) => (
            <div key={name}>
              <Code>{name}</Code>{' '}
              {[DATE_SOURCE_WORDS[from], add, startOf && `start of ${startOf}`, format && `as ${format}`]
                .filter(Boolean)
                .join(', ')}
            </div>
          ))}
      </Fact>
      <Fact label="Waits for">
        {dependsOn.length > 0 &&
          dependsOn.map(({ schedule, timeout }) => (
            <div key={schedule}>
              <ScheduleLink name={schedule} underline="always" />
              {timeout && `, at most ${storedDurationInWords(timeout)}`}
            </div>
          ))}
      </Fact>
    </>
  );
}
