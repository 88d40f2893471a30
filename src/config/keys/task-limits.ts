import { HOUR } from '../../common/clock.js';
import { boolean, duration, integer } from '../setting.js';

export const sandboxKeys = {
  threads: integer('downbeat.sandbox.threads', 4, 'The most scripts and jq queries that run at once.', {
    min: 2,
    max: 64,
  }),
  timeLimit: duration('downbeat.sandbox.time-limit', '4s', 'How long one script or jq query may run.', {
    min: 1,
    max: HOUR,
  }),
  memoryLimitMb: integer('downbeat.sandbox.memory-limit-mb', 256, 'The memory that one script or jq query may use.', {
    min: 32,
    max: 2048,
  }),
};

export const httpTaskKeys = {
  allowLinkLocal: boolean(
    'downbeat.http-task.allow-link-local',
    false,
    "Lets HTTP tasks call link-local addresses and the clouds' metadata services.",
  ),
  maxResponseBytes: integer(
    'downbeat.http-task.max-response-bytes',
    10 * 2 ** 20,
    "The largest body of an HTTP task's reply, after decompression.",
    { min: 1, max: 256 * 2 ** 20 },
  ),
  timeLimit: duration(
    'downbeat.http-task.time-limit',
    '1h',
    'How long the call of an HTTP task may take in all, whatever its own timeouts say.',
    { min: 1, max: 24 * HOUR },
  ),
};
