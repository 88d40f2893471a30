/** Prints what `apply` did, or would do. */

import type { JsonObject } from '../../common/json.js';
import type { Terminal } from '../terminal/terminal.js';
import { type Kind, labelOf } from './kinds.js';
import type { Plan } from './plan.js';
import type { Deletion } from './prune.js';
import { showDiff } from './write.js';

export interface Outcome extends Plan {
  /** Undefined without `--prune`. */
  deletions: Deletion[] | undefined;
}

interface Line {
  kind: Kind;
  name: string;
  action: 'create' | 'update' | 'delete' | 'unchanged';
  before?: JsonObject;
  after?: JsonObject;
}

export function report(terminal: Terminal, { changes, unchanged, deletions }: Outcome, dryRun: boolean): void {
  const lines: Line[] = [
    ...changes.map(({ resource: { kind, value }, action, before, after }) => ({
      kind,
      name: value.name,
      action,
      before,
      after,
    })),
    ...(deletions ?? []).map(({ kind, name, before }): Line => ({ kind, name, action: 'delete', before })),
  ];
  const same = unchanged.map(({ kind, value }): Line => ({ kind, name: value.name, action: 'unchanged' }));
  terminal.report({ dryRun, changes: [...lines, ...same] }, () => {
    for (const { kind, name, action, before, after } of lines) {
      const label = labelOf(kind, { ...after, name });
      if (dryRun) showDiff(terminal, `${action} ${label}`, before, after);
      else terminal.line(`${action}d ${label}`);
    }
    const counts = ['create', 'update', ...(deletions ? ['delete'] : [])].map((wanted) => {
      const count = lines.filter(({ action }) => action === wanted).length;
      return dryRun ? `${count} to ${wanted}` : `${count} ${wanted}d`;
    });
    terminal.line(`${dryRun ? 'Dry run: ' : ''}${counts.join(', ')}, ${unchanged.length} unchanged.`);
  });
}
