/** The channels that the server's settings define, each with a test. */

import { Button, Code, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { answer, api } from '../../api/client.js';
import { useAlertChannels } from '../../api/lookups.js';
import { Allowed } from '../../api/permissions.js';
import type { AlertChannel } from '../../api/types.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announce } from '../../components/announce.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Loaded } from '../../components/loaded.js';
import { Panel } from '../../components/panel.js';
import { Status } from '../../components/status.js';
import { countOf } from '../../time/format.js';

const TYPE_WORDS = { webhook: 'Webhook', slack: 'Slack', pagerduty: 'PagerDuty' };

function receivesOf({ tags, catchAll }: AlertChannel): string {
  const tagged = tags.length > 0 ? ` or are tagged ${tags.join(' or ')}` : '';
  return `Schedules that name it${tagged}${catchAll ? ', and every alert that no channel claims' : ''}`;
}

function State({ pending, error }: AlertChannel): ReactNode {
  const waiting = pending > 0 ? `${countOf(pending, 'message')} waiting` : 'Nothing waiting';
  if (!error) return <Status label={waiting} tone={pending > 0 ? 'busy' : 'quiet'} />;
  return (
    <>
      <Status label="Last attempt failed" tone="bad" />
      <Text size="xs" c="dimmed">
        {error}. {waiting}
      </Text>
    </>
  );
}

function TestDialog({ channel: { name, type }, onClose }: { channel: AlertChannel; onClose(): void }): ReactNode {
  const test = useMutation({
    mutationFn: async () => {
      const { delivered, error } = await answer(
        api.POST('/api/alerts/channels/{name}/test', { params: { path: { name } } }),
      );
      if (!delivered) throw new Error(`The test failed: ${error}. Check the channel's settings on the server.`);
    },
    onSuccess: () => announce(`${name} accepted the test message`),
  });
  return (
    <ActionDialog title={`Test ${name}?`} confirm="Send test" action={test} onClose={onClose}>
      <Text>
        {type === 'pagerduty'
          ? 'This opens an incident and resolves it at once. The person on call may be notified.'
          : 'This sends one message that says it is a test.'}
      </Text>
    </ActionDialog>
  );
}

export function Channels(): ReactNode {
  const channels = useAlertChannels();
  const [tested, setTested] = useState<AlertChannel>();
  const columns: Column<AlertChannel>[] = [
    { title: 'Name', cell: ({ name }) => name },
    { title: 'Type', cell: ({ type }) => TYPE_WORDS[type] },
    { title: 'Receives', cell: receivesOf },
    { title: 'State', cell: (channel) => <State {...channel} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: (channel) => (
        <Allowed to="operate">
          <Button
            variant="default"
            size="compact-sm"
            aria-label={`Test ${channel.name}`}
            onClick={() => setTested(channel)}
          >
            Test
          </Button>
        </Allowed>
      ),
    },
  ];
  return (
    <Panel title="Channels" flush>
      <Loaded query={channels}>
        {(rows) =>
          rows.length > 0 ? (
            <DataTable label="Channels" columns={columns} rows={rows} keyOf={({ name }) => name} wide />
          ) : (
            <Text p="md">
              No channel is set up, so alerts appear only on this page. To send them, start the server with{' '}
              <Code>downbeat.alerts.webhook-url</Code> or <Code>downbeat.alerts.channels.NAME.*</Code>.
            </Text>
          )
        }
      </Loaded>
      {tested && <TestDialog channel={tested} onClose={() => setTested(undefined)} />}
    </Panel>
  );
}
