import type { Dialect } from '../dialect.js';

export const metadataStatements = (_: Dialect): string[] => [];
