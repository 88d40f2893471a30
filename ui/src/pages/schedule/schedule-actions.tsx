/** What can be done to one schedule. */

import { ActionIcon, Button, Menu } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { Copy, Ellipsis, History, Pause, Pencil, Play, StepForward, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Link } from 'react-router';
import { answer, api } from '../../api/client.js';
import { Allowed } from '../../api/permissions.js';
import { basedOn } from '../../api/revisions.js';
import { announce, announceFailure } from '../../components/announce.js';
import { paths } from '../../shell/paths.js';
import { BackfillDialog } from './backfill-dialog.js';
import { DeleteDialog, RunNowDialog, type ScheduleDialogProps } from './confirmations.js';
import { PauseDialog } from './pause-dialog.js';

const DIALOGS = { run: RunNowDialog, pause: PauseDialog, backfill: BackfillDialog, delete: DeleteDialog };

export function ScheduleActions({ schedule, revision, zone }: Omit<ScheduleDialogProps, 'onClose'>): ReactNode {
  const { name, paused } = schedule;
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const Dialog = open && DIALOGS[open];
  const resume = useMutation({
    mutationFn: () =>
      answer(
        api.PUT('/api/scheduler/schedules/{name}/resume', { params: { path: { name }, header: basedOn(revision) } }),
      ),
    onSuccess: () => announce(`Resumed ${name}`),
    onError: announceFailure,
  });
  return (
    <Allowed to="operate">
      <Button variant="default" px="sm" leftSection={<Play size={15} />} onClick={() => setOpen('run')}>
        Run now
      </Button>
      <Button
        variant={paused ? 'filled' : 'default'}
        px="sm"
        leftSection={paused ? <StepForward size={15} /> : <Pause size={15} />}
        onClick={() => (paused ? resume.mutate() : setOpen('pause'))}
      >
        {paused ? 'Resume' : 'Pause'}
      </Button>
      <Allowed to="admin">
        <Button
          component={Link}
          to={paths.editSchedule(name)}
          variant="default"
          px="sm"
          leftSection={<Pencil size={15} />}
        >
          Edit
        </Button>
      </Allowed>
      <Menu withinPortal={false} returnFocus={!open}>
        <Menu.Target>
          <ActionIcon variant="default" size="input-sm" aria-label="More actions">
            <Ellipsis size={16} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown className="nowrap">
          <Menu.Item leftSection={<History size={15} />} onClick={() => setOpen('backfill')}>
            Backfill
          </Menu.Item>
          {paused && (
            <Menu.Item leftSection={<Pause size={15} />} onClick={() => setOpen('pause')}>
              Change the pause
            </Menu.Item>
          )}
          <Allowed to="admin">
            <Menu.Item component={Link} to={paths.copyOfSchedule(name)} leftSection={<Copy size={15} />}>
              Duplicate
            </Menu.Item>
          </Allowed>
          <Allowed to="admin">
            <Menu.Item c="var(--bad-text)" leftSection={<Trash2 size={15} />} onClick={() => setOpen('delete')}>
              Delete
            </Menu.Item>
          </Allowed>
        </Menu.Dropdown>
      </Menu>
      {Dialog && <Dialog schedule={schedule} revision={revision} zone={zone} onClose={() => setOpen(undefined)} />}
    </Allowed>
  );
}
