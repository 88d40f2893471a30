export type MetadataTables = Record<never, never>;
