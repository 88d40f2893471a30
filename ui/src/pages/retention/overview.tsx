/** How much history there is, how much of it is past the cut-off, and how the cleaner is set. */

import { Code, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { RetentionStatus } from '../../api/types.js';
import { Fact, Facts, Figure, Figures } from '../../components/facts.js';
import { Notice } from '../../components/notice.js';
import { Columns } from '../../components/page.js';
import { Panel } from '../../components/panel.js';
import { Ago, Countdown, Time } from '../../components/times.js';
import { countOf, formatDuration, formatNumber } from '../../time/format.js';
import { AgeChart } from './age-chart.js';
import { PassPanel } from './pass-report.js';
import { Warnings } from './warnings.js';

export function Overview({ status }: { status: RetentionStatus }): ReactNode {
  const { backlog, lastRun, nextRunTime, settings, warnings } = status;
  const backlogFigure = (count: number | undefined): string =>
    count === undefined ? 'Unknown' : `${backlog?.atLeast ? 'At least ' : ''}${formatNumber(count)}`;
  return (
    <Stack gap="md">
      {!settings.enabled && (
        <Notice tone="quiet" title="The cleaner is off">
          A dry run shows what it would delete. To switch it on, set{' '}
          <Code>conductor.workflow-history-cleanup.enabled=true</Code> and restart.
        </Notice>
      )}
      <Warnings warnings={warnings} />
      <Figures>
        <Figure
          label="Finished workflows"
          note={
            backlog && (
              <>
                Counted <Ago at={backlog.countedAt} />
              </>
            )
          }
        >
          {backlogFigure(backlog?.total)}
        </Figure>
        <Figure label="Past the cut-off" note="Rules and holds may keep some">
          {backlogFigure(backlog?.pastCutOff)}
        </Figure>
        <Figure label="Cut-off" note="The shortest retention of any rule">
          {countOf(status.cutOffDays, 'day')}
        </Figure>
        <Figure label="Next pass" note={nextRunTime && <Time at={nextRunTime} />}>
          {nextRunTime ? <Countdown to={nextRunTime} /> : 'None'}
        </Figure>
      </Figures>
      <Columns
        main={
          <>
            {backlog && <AgeChart backlog={backlog} cutOffDays={status.cutOffDays} />}
            {lastRun && <PassPanel title="Latest pass" pass={lastRun} />}
          </>
        }
        side={<Settings settings={settings} />}
      />
    </Stack>
  );
}

function Settings({ settings }: Pick<RetentionStatus, 'settings'>): ReactNode {
  return (
    <Panel title="Settings" description="From the server's configuration.">
      <Facts>
        <Fact label="Retention">{countOf(settings.retentionDays, 'day')}, where no rule matches</Fact>
        <Fact label="Cron">
          <Code>{settings.cron}</Code> {settings.cron === '-' ? 'Manual passes only' : settings.zoneId}
        </Fact>
        <Fact label="Looks back">
          {countOf(settings.catchUpDays, 'day')} from the cut-off{settings.sweepOlder && ', then at everything older'}
        </Fact>
        <Fact label="Batches">
          {formatNumber(settings.batchSize)} at a time, {formatDuration(settings.batchPause)} apart
        </Fact>
        <Fact label="At most">{countOf(settings.maxIterationsPerDay, 'batch', 'batches')} for each day of history</Fact>
        <Fact label="Archive">{settings.archiveUrl ?? settings.archiveDirectory ?? 'None: no copy is kept'}</Fact>
        <Fact label="Audit trail">
          Kept for {settings.auditRetentionDays > 0 ? countOf(settings.auditRetentionDays, 'day') : 'ever'}
        </Fact>
        <Fact label="Lock">{settings.lockType}</Fact>
      </Facts>
    </Panel>
  );
}
