import type { Dialect } from '../dialect.js';

export const schedulerStatements = (_: Dialect): string[] => [];
