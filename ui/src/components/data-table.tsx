/** A plain table of rows. */

import { Table, VisuallyHidden } from '@mantine/core';
import type { ReactNode } from 'react';
import classes from './components.module.css';

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  width?: number | string;
  /** Figures and buttons stand on the right; a column of buttons shows no title. */
  kind?: 'number' | 'actions';
}

interface DataTableProps<Row> {
  label: string;
  columns: readonly Column<Row>[];
  rows: readonly Row[];
  keyOf(row: Row): string | number;
  /** Too wide for a small screen, where each row becomes a list of labelled values. */
  wide?: boolean;
}

export function DataTable<Row>({ label, columns, rows, keyOf, wide }: DataTableProps<Row>): ReactNode {
  return (
    <Table aria-label={label} className={wide ? classes.wide : undefined}>
      <Table.Thead>
        <Table.Tr>
          {columns.map(({ title, width, kind }) => (
            <Table.Th key={title} w={width} ta={kind && 'right'}>
              {kind === 'actions' ? <VisuallyHidden>{title}</VisuallyHidden> : title}
            </Table.Th>
          ))}
        </Table.Tr>
      </Table.Thead>
      <Table.Tbody>
        {rows.map((row) => (
          <Table.Tr key={keyOf(row)}>
            {columns.map(({ title, cell, kind }) => (
              <Table.Td key={title} className={kind && classes.figure} data-label={kind === 'actions' ? '' : title}>
                <div>{cell(row)}</div>
              </Table.Td>
            ))}
          </Table.Tr>
        ))}
      </Table.Tbody>
    </Table>
  );
}
