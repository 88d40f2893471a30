import type { Dialect } from '../dialect.js';

export const engineStatements = (_: Dialect): string[] => [];
