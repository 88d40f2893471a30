/** A real node on SQLite, whose clock is stepped under it. */

import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Program } from '../support/servers/program.mjs';
import { FAULTLESS, finalAudit } from '../support/servers/runs.mjs';
import { secondAfter, startTicking } from '../support/servers/workload.mjs';
import { findProgram, testProcess } from '../support/servers.js';
import { emptyDatabase, scratchFolder } from '../support/stores.js';

const faketime = findProgram('faketime');

it.skipIf(!faketime)(
  'a step forward or back is logged, loses no slot and doubles none',
  { timeout: 180_000 },
  async () => {
    const file = join(scratchFolder(), 'offset');
    const shift = (seconds) => {
      writeFileSync(`${file}.new`, `+${seconds}`);
      renameSync(`${file}.new`, file);
    };
    shift(0);
    const env = {
      LD_PRELOAD: (await new Program(faketime, ['-m', '-f', '+0', 'printenv', 'LD_PRELOAD']).succeeded()).trim(),
      FAKETIME_TIMESTAMP_FILE: file,
      FAKETIME_CACHE_DURATION: '1',
      FAKETIME_DONT_FAKE_MONOTONIC: '1',
      FAKETIME_FORCE_MONOTONIC_FIX: '0',
    };
    const database = await emptyDatabase();
    const node = await testProcess({ database, env });
    const owed = await startTicking(node, 3);
    const steps = () =>
      node.logs().flatMap(({ msg, seconds }) => (seconds ? [[/forward|back/.exec(msg)?.[0], seconds]] : []));

    shift(60);
    expect(await finalAudit(database, { ...owed, to: secondAfter(60_000) })).toMatchObject(FAULTLESS);
    await expect.poll(steps).toEqual([['forward', 60]]);
    shift(30);
    await expect.poll(steps).toContainEqual(['back', 30]);
    shift(62);
    expect(await finalAudit(database, { ...owed, to: secondAfter(62_000) })).toMatchObject(FAULTLESS);
  },
);
