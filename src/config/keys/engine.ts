import { duration, integer, optionalText } from '../setting.js';

export const engineKeys = {
  pollInterval: duration(
    'downbeat.engine.poll-interval',
    '500ms',
    'The longest the engine goes without looking for timers and tasks that another node has stored.',
    { min: 10, max: 60_000 },
  ),
  lease: duration(
    'downbeat.engine.lease',
    '9s',
    'How long a dead or frozen node keeps an HTTP task or a script before it is done again. A live node renews it.',
    { min: 500 },
  ),
  httpConcurrency: integer('downbeat.engine.http-concurrency', 100, 'HTTP tasks that each node runs at once.', {
    min: 1,
    max: 10_000,
  }),
  maxTasks: integer('downbeat.engine.max-tasks', 100_000, 'The tasks that one workflow may hold; it fails with more.', {
    min: 1,
  }),
};

export const secretKeys = {
  directory: optionalText(
    'downbeat.secrets.directory',
    'A folder with one file for each secret that definitions use, named after the secret. Built-in engine only.',
  ),
};
