export type SchedulerTables = Record<never, never>;
