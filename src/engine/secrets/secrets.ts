/** Reads secrets from files or the environment. A file is read each time, so a rotated one applies at once. */

import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, Refusal } from '../../common/errors.js';
import type { JsonObject } from '../../common/json.js';
import { SECRET_VARIABLE_PREFIX } from '../../wire/secrets.js';
import type { TaskState } from '../model/state.js';
import { Mask } from './mask.js';
import { withSecretValues } from './references.js';

const MAX_SECRET_BYTES = 64 * 1024;
/** A worker may reply after a rotation, with the value that it was given. */
const VALUES_REMEMBERED = 5;

const variableFor = (name: string): string => SECRET_VARIABLE_PREFIX + name.toUpperCase().replaceAll('-', '_');

export class Secrets {
  private readonly recent = new Map<string, string[]>();

  /** `variables` are the environment's DOWNBEAT_SECRET_* variables, by their full names. */
  constructor(
    private readonly directory: string | undefined,
    private readonly variables: ReadonlyMap<string, string>,
  ) {}

  /** The task's input with its secrets filled in. Throws a Refusal that names a secret which cannot be read. */
  inputOf(task: TaskState): JsonObject {
    return task.secretRefs ? withSecretValues(task, (name) => this.read(name)) : task.input;
  }

  maskFor({ secretRefs }: TaskState): Mask {
    if (!secretRefs) return Mask.NONE;
    const names = [...new Set(secretRefs.map(({ name }) => name))];
    // Another node may have handed out the task, so this one has to read the current values too.
    for (const name of names) this.problemWith(name);
    return new Mask(names.flatMap((name) => this.recent.get(name) ?? []));
  }

  /** Why the secret cannot be read, if it cannot. */
  problemWith(name: string): string | undefined {
    try {
      this.read(name);
      return undefined;
    } catch (error) {
      if (error instanceof Refusal) return error.message;
      throw error;
    }
  }

  private read(name: string): string {
    const { variables } = this;
    const value =
      this.fromFile(name) ?? variables.get(SECRET_VARIABLE_PREFIX + name) ?? variables.get(variableFor(name));
    if (!value) {
      const remedy = `Put it in a file named ${name} in downbeat.secrets.directory, or set ${variableFor(name)}`;
      throw new Refusal(400, `The secret ${name} is ${value === '' ? 'empty' : 'not set'}. ${remedy}`);
    }
    this.recent.set(name, [...new Set([value, ...(this.recent.get(name) ?? [])])].slice(0, VALUES_REMEMBERED));
    return value;
  }

  /** Synchronous, because it runs inside a transaction, and the files are small and local. */
  private fromFile(name: string): string | undefined {
    if (this.directory === undefined) return undefined;
    const path = join(this.directory, name);
    let problem = `it must be a file of at most ${MAX_SECRET_BYTES} bytes`;
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (!stats) return undefined;
      if (stats.isFile() && stats.size <= MAX_SECRET_BYTES) {
        return readFileSync(path, 'utf8').replace(/^\uFEFF|\r?\n$/g, '');
      }
    } catch (error) {
      problem = codeOf(error) ?? 'unknown error';
    }
    throw new Refusal(400, `The secret ${name} cannot be read from downbeat.secrets.directory: ${problem}`);
  }
}
