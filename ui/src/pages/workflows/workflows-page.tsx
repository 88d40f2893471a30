/** The registered workflow definitions, each with the schedules that start it. The open one is named in the address. */

import { Anchor, Button, Group, NativeSelect, Stack, Text } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { Plus, Workflow } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { answer, api } from '../../api/client.js';
import { useWorkflowDefinitions } from '../../api/lookups.js';
import { Allowed } from '../../api/permissions.js';
import { SLOW } from '../../api/query-client.js';
import type { WorkflowDef } from '../../api/types.js';
import { type Column, DataTable } from '../../components/data-table.js';
import { Dialog } from '../../components/dialog.js';
import { Empty } from '../../components/empty.js';
import { JsonView } from '../../components/json-view.js';
import { Loaded } from '../../components/loaded.js';
import { Page } from '../../components/page.js';
import { Pager } from '../../components/pager.js';
import { Panel } from '../../components/panel.js';
import { ScheduleLink } from '../../components/schedule-link.js';
import { SearchField } from '../../components/search-field.js';
import { useQueryString } from '../../components/use-query-string.js';
import { paths } from '../../shell/paths.js';
import { formatNumber } from '../../time/format.js';
import { RegisterDialog } from './register-dialog.js';

const PAGE_SIZE = 20;
const SCHEDULES_SHOWN = 3;

/** The versions of one workflow, the latest first. */
type Versions = [WorkflowDef, ...WorkflowDef[]];

function byName(definitions: readonly WorkflowDef[]): Versions[] {
  const groups = new Map<string, Versions>();
  for (const definition of definitions.toSorted((a, b) => a.name.localeCompare(b.name) || a.version - b.version)) {
    groups.set(definition.name, [definition, ...(groups.get(definition.name) ?? [])]);
  }
  return [...groups.values()];
}

function SchedulesOf({ workflowName }: { workflowName: string }): ReactNode {
  const query = { workflowName, size: SCHEDULES_SHOWN, summary: true };
  const { data, error } = useQuery({
    queryKey: ['schedules-of', workflowName],
    queryFn: () => answer(api.GET('/api/scheduler/schedules/search', { params: { query } })),
    refetchInterval: SLOW,
  });
  if (!data?.totalHits) return <Text c="dimmed">{data ? 'None' : error ? 'Could not be loaded' : '…'}</Text>;
  return (
    <Group gap="2px 12px">
      {data.results.map(({ name }) => (
        <ScheduleLink key={name} name={name} />
      ))}
      {data.totalHits > SCHEDULES_SHOWN && (
        <Anchor component={Link} to={`${paths.schedules}?${new URLSearchParams({ workflowName })}`}>
          All {formatNumber(data.totalHits)}
        </Anchor>
      )}
    </Group>
  );
}

function columnsOf(open: (name: string) => void): Column<Versions>[] {
  return [
    {
      title: 'Workflow',
      cell: ([{ name, description }]) => (
        <>
          <Anchor component="button" ta="left" fw={550} c="var(--mantine-color-text)" onClick={() => open(name)}>
            {name}
          </Anchor>
          <Text size="xs" c="dimmed" lineClamp={2}>
            {description}
          </Text>
        </>
      ),
    },
    { title: 'Latest version', cell: ([{ version }]) => version },
    { title: 'Schedules', cell: ([{ name }]) => <SchedulesOf workflowName={name} /> },
    {
      title: 'Actions',
      kind: 'actions',
      cell: ([{ name }]) => (
        <Allowed to="admin">
          <Button
            component={Link}
            to={paths.newScheduleOf(name)}
            variant="default"
            size="xs"
            aria-label={`Schedule ${name}`}
          >
            Schedule
          </Button>
        </Allowed>
      ),
    },
  ];
}

function DefinitionDialog(props: {
  versions: Versions;
  onEdit(definition: WorkflowDef): void;
  onClose(): void;
}): ReactNode {
  const { versions, onEdit, onClose } = props;
  const [chosen, setChosen] = useState<string>();
  const shown = versions.find(({ version }) => String(version) === chosen) ?? versions[0];
  return (
    <Dialog title={shown.name} size="xl" onClose={onClose}>
      <Stack gap="sm">
        <Group justify="space-between" align="flex-end">
          <NativeSelect
            label="Version"
            data={versions.map(({ version }) => String(version))}
            value={String(shown.version)}
            onChange={(event) => setChosen(event.target.value)}
          />
          <Allowed to="admin">
            <Button variant="default" onClick={() => onEdit(shown)}>
              Edit
            </Button>
          </Allowed>
        </Group>
        <JsonView label="Definition" value={shown} />
      </Stack>
    </Dialog>
  );
}

export function WorkflowsPage(): ReactNode {
  const definitions = useWorkflowDefinitions(SLOW);
  const { get, set, page } = useQueryString();
  const [registering, setRegistering] = useState<{ initial?: WorkflowDef }>();
  const all = byName(definitions.data ?? []);
  const sought = get('search')?.trim().toLowerCase() ?? '';
  const matching = all.filter(([{ name }]) => name.toLowerCase().includes(sought));
  const open = all.find(([{ name }]) => name === get('name'));
  const setOpen = (name: string | undefined): void => set({ name, page: get('page') });
  const register = (
    <Button leftSection={<Plus size={15} />} onClick={() => setRegistering({})}>
      Register a workflow
    </Button>
  );
  const firstSteps = (
    <Allowed to="admin">
      {register}
      <Button component={Link} to={paths.newUrlCall} variant="default">
        Call a URL
      </Button>
    </Allowed>
  );
  return (
    <Page
      title="Workflows"
      description="The definitions that schedules can start."
      actions={all.length > 0 && <Allowed to="admin">{register}</Allowed>}
    >
      {all.length > 0 && (
        <Group>
          <SearchField label="Search workflows" value={get('search')} onChange={(search) => set({ search })} />
        </Group>
      )}
      <Panel flush>
        <Loaded query={definitions}>
          {() =>
            all.length === 0 ? (
              <Empty icon={Workflow} title="No workflows yet" action={firstSteps}>
                Paste a Conductor workflow definition to register it. A schedule that only calls a URL needs none.
              </Empty>
            ) : matching.length === 0 ? (
              <Empty icon={Workflow} title="No workflow matches" />
            ) : (
              <>
                <DataTable
                  label="Workflows"
                  columns={columnsOf(setOpen)}
                  rows={matching.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE)}
                  keyOf={([{ name }]) => name}
                  wide
                />
                <Pager total={matching.length} size={PAGE_SIZE} />
              </>
            )
          }
        </Loaded>
      </Panel>
      {open && !registering && (
        <DefinitionDialog
          versions={open}
          onEdit={(initial) => setRegistering({ initial })}
          onClose={() => setOpen(undefined)}
        />
      )}
      {registering && (
        <RegisterDialog
          registered={definitions.data ?? []}
          {...registering}
          onClose={() => setRegistering(undefined)}
        />
      )}
    </Page>
  );
}
