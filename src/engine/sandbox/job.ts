/** What passes between the main thread and a sandbox thread. Values travel as JSON text. */

export interface SandboxLimits {
  /** Milliseconds, from when the program begins to run. */
  time: number;
  /** Bytes. */
  memory: number;
  /** Characters of JSON. */
  output: number;
}

export interface Job {
  language: 'javascript' | 'jq';
  source: string;
  input: string;
  /** Set when a script's input holds 64-bit integers: each is a string that begins with this mark. */
  bigintMark?: string;
}

export type Outcome = { output: string } | { error: string };

/** `spent` means that the thread must be replaced, because its memory has grown or its interpreter has crashed. */
export type Report = { state: 'running' } | { state: 'done'; outcome: Outcome; spent: boolean };

/** The program is at fault: it is malformed, it threw, or it went past a limit. */
export class ScriptError extends Error {}
