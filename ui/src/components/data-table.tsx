/** A plain table of rows. On a screen too narrow for it, it scrolls sideways by itself. */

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
  minWidth?: number;
}

export function DataTable<Row>({ label, columns, rows, keyOf, minWidth }: DataTableProps<Row>): ReactNode {
  return (
    <div className={classes.scroller} tabIndex={minWidth ? 0 : undefined}>
      <Table aria-label={label} miw={minWidth} pos="relative">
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
                <Table.Td key={title} ta={kind && 'right'} className={kind && 'nowrap'}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
