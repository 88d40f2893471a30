/** A parsed JSONPath, in the dialect of Jayway's library, which Conductor uses. */

import type { RE2JS } from 're2js';

export interface Path {
  /** `$`, or the `@` of a filter. */
  start: 'root' | 'current';
  steps: Step[];
  /** A definite path gives one value; any other gives the list of its matches. */
  definite: boolean;
}

export type Step =
  | { kind: 'field'; name: string }
  /** Several names: as the last step they make one object, elsewhere each is followed. */
  | { kind: 'fields'; names: string[]; merged: boolean }
  | { kind: 'indexes'; indexes: number[] }
  | { kind: 'slice'; from: number | undefined; to: number | undefined }
  | { kind: 'wildcard' }
  | { kind: 'scan'; step: Step }
  | { kind: 'filter'; condition: Condition }
  | { kind: 'function'; name: string; parameters: Operand[] };

export type Operand =
  { kind: 'path'; path: Path } | { kind: 'literal'; value: unknown } | { kind: 'pattern'; pattern: RE2JS };

export type Condition =
  | { kind: 'and' | 'or'; conditions: Condition[] }
  | { kind: 'not'; condition: Condition }
  | { kind: 'exists'; path: Path }
  | { kind: 'compare'; operator: string; left: Operand; right: Operand };
