/** DYNAMIC: takes its type from its input. As in Conductor, retries and timeouts are those of its own `name`. */

import { InvalidInput } from '../../common/errors.js';
import { name, parseInput } from '../../wire/fields.js';
import { javaText } from '../expressions/index.js';
import { checkRunnable, holdsOtherTasks } from '../model/task-types.js';
import { parameter } from './evaluators.js';
import type { TaskKind } from './task-kind.js';

export const dynamic: TaskKind = {
  delayable: true,
  expands: true,
  begin(context, task) {
    const key = task.step.task.dynamicTaskNameParam ?? 'dynamicTaskNameParam';
    const given = parameter(task.input, key);
    const chosen = parseInput(name, given === null ? undefined : javaText(given), key);
    checkRunnable({ ...task.step.task, type: chosen });
    if (holdsOtherTasks(chosen) || chosen === 'DYNAMIC') throw InvalidInput.at(key, `cannot be ${chosen}`);
    context.execution.update(task, { chosen });
    context.begin(task);
  },
};
