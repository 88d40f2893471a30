import { expect, it } from 'vitest';
import { Unavailable } from '../../src/common/errors.js';
import { Archive } from '../../src/retention/archive.js';
import { ManualClock } from '../support/manual-clock.js';
import { scratchFolder } from '../support/stores.js';
import { filesUnder } from './harness.js';

it('an outage of the engine while archiving is told as what it is, and leaves no file', async () => {
  const folder = scratchFolder();
  const outage = new Unavailable('Conductor does not answer');
  async function* workflows() {
    yield { workflowId: 'first' };
    throw outage;
  }
  await expect(new Archive(folder, new ManualClock()).write(workflows())).rejects.toBe(outage);
  expect(filesUnder(folder)).toEqual([]);
});
