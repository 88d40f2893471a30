/** Runs users' scripts and jq queries off the main thread, under limits of time, memory, stack and output. */

import { randomUUID } from 'node:crypto';
import { InvalidInput } from '../../common/errors.js';
import { type JsonObject, parseForeignJson, stringifyJson } from '../../common/json.js';
import type { Service } from '../../common/lifecycle.js';
import { type Job, ScriptError } from './job.js';
import { ThreadPool } from './thread-pool.js';

export { ScriptError };

const MAX_SOURCE_LENGTH = 1_000_000;
const MAX_RESULT_LENGTH = 10_000_000;

export interface SandboxOptions {
  threads: number;
  timeLimit: number;
  memoryLimitMb: number;
}

/** QuickJS would round a long integer as it read the JSON, so each travels as a marked string. */
function scriptInput(bindings: JsonObject): Pick<Job, 'input' | 'bigintMark'> {
  try {
    return { input: JSON.stringify(bindings) };
  } catch {
    const bigintMark = randomUUID();
    const mark = (_: string, value: unknown): unknown => (typeof value === 'bigint' ? `${bigintMark}${value}` : value);
    return { input: JSON.stringify(bindings, mark), bigintMark };
  }
}

/** JSON.stringify escapes a surrogate only when it is alone. */
function hasLoneSurrogate(json: string): boolean {
  return /\\ud[89a-f]/.test(json.replaceAll('\\\\', ''));
}

/**
 * Both methods reject with a ScriptError when the program is at fault. Any other rejection, such as Unavailable while
 * stopping, says nothing about the program, which should be run again.
 */
export class Sandbox implements Service {
  private readonly pool: ThreadPool;

  constructor({ threads, timeLimit, memoryLimitMb }: SandboxOptions) {
    this.pool = new ThreadPool(threads, {
      time: timeLimit,
      memory: memoryLimitMb * 2 ** 20,
      output: MAX_RESULT_LENGTH,
    });
  }

  /** Nothing is loaded until the first program. */
  async start(): Promise<void> {}

  stop(): Promise<void> {
    return this.pool.stop();
  }

  /** The script's completion value as JSON, with `$` bound to `bindings`. Undefined becomes null. */
  runScript(source: string, bindings: JsonObject): Promise<unknown> {
    return this.run({ language: 'javascript', source, ...scriptInput(bindings) });
  }

  /** All of the query's results. */
  async runJq(query: string, input: unknown): Promise<unknown[]> {
    if (query.includes('\0')) throw new ScriptError('The query contains NUL');
    const text = stringifyJson(input);
    if (hasLoneSurrogate(text)) throw new ScriptError('The input contains a lone surrogate, which jq cannot keep');
    const results = await this.run({ language: 'jq', source: query, input: text });
    return Array.isArray(results) ? results : [];
  }

  private async run(job: Job): Promise<unknown> {
    if (job.source.length > MAX_SOURCE_LENGTH)
      throw new ScriptError(`The script is over ${MAX_SOURCE_LENGTH} characters long`);
    const outcome = await this.pool.run(job);
    if ('error' in outcome) throw new ScriptError(outcome.error);
    try {
      return parseForeignJson(outcome.output);
    } catch (error) {
      if (!(error instanceof InvalidInput)) throw error;
      throw new ScriptError(`The result cannot be stored: ${error.problems[0]?.message}`);
    }
  }
}
