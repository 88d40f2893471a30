/** Labelled values: a list of small ones, and a row of large ones. */

import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './components.module.css';

export function Facts({ children }: { children: ReactNode }): ReactNode {
  return <dl className={classes.facts}>{children}</dl>;
}

/** Left out when it has no value. */
export function Fact({ label, children }: { label: string; children: ReactNode }): ReactNode {
  if (children === undefined || children === null || children === false || children === '') return null;
  return (
    <>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </>
  );
}

export function Figures({ children }: { children: ReactNode }): ReactNode {
  return <dl className={classes.figures}>{children}</dl>;
}

export function Figure({ label, note, children }: { label: string; note?: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div>
      <Text component="dt" size="xs" c="dimmed">
        {label}
      </Text>
      <dd>
        <Text component="div" fz={18} fw={600}>
          {children}
        </Text>
        <Text component="div" size="xs" c="dimmed">
          {note}
        </Text>
      </dd>
    </div>
  );
}
