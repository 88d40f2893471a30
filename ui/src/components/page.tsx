/** A page's frame: the way back, its title here and on the browser's tab, and its actions. */

import { Anchor, Group, Stack, Text, Title } from '@mantine/core';
import { ChevronLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import classes from './components.module.css';

interface PageProps {
  title: string;
  parent?: { label: string; to: string };
  status?: ReactNode;
  description?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, status, description, actions, children }: PageProps): ReactNode {
  return (
    <Stack gap="md">
      <title>{`${title} · Downbeat`}</title>
      <Group justify="space-between" align="flex-end" gap="sm">
        <Stack gap={2} flex={description ? '1 1 16rem' : '1 1 9rem'} align="flex-start">
          {parent && (
            <Anchor component={Link} to={parent.to} c="dimmed" display="flex" ml={-4}>
              <ChevronLeft size={15} style={{ marginTop: 3, flex: 'none' }} />
              {parent.label}
            </Anchor>
          )}
          <Group gap="4px 12px">
            <Title order={1}>{title}</Title>
            {status}
          </Group>
          {description && (
            <Text c="dimmed" component="div">
              {description}
            </Text>
          )}
        </Stack>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

/** A wide column and a narrow one, which stack on a small screen. */
export function Columns({ main, side }: { main: ReactNode; side: ReactNode }): ReactNode {
  return (
    <div className={classes.columns}>
      <Stack gap="md">{main}</Stack>
      <Stack gap="md">{side}</Stack>
    </div>
  );
}
