import type { Dialect } from '../dialect.js';

export const retentionStatements = (_: Dialect): string[] => [];
