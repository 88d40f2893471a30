/** A bordered section of a page. */

import { Box, Group, Paper, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './components.module.css';

interface PanelProps {
  title?: string;
  description?: ReactNode;
  actions?: ReactNode;
  /** No padding: for a table that runs from edge to edge. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, description, actions, flush, children }: PanelProps): ReactNode {
  return (
    <Paper component="section" aria-label={title} withBorder radius="md" style={{ overflow: 'clip' }}>
      {title && (
        <div className={classes.panelHead}>
          <Box flex="1 1 8rem">
            <Title order={2}>{title}</Title>
            {description && (
              <Text size="xs" c="dimmed">
                {description}
              </Text>
            )}
          </Box>
          {actions && <Group gap="xs">{actions}</Group>}
        </div>
      )}
      <Box p={flush ? 0 : 'md'}>{children}</Box>
    </Paper>
  );
}
