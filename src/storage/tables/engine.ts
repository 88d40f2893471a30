export type EngineTables = Record<never, never>;
