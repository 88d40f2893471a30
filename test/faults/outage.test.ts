/** A real node waits out the loss of its database. */

import { describe, it } from 'vitest';
import { FAULTLESS, finalAudit } from '../support/servers/runs.mjs';
import { secondAfter, sleepUntil, startTicking } from '../support/servers/workload.mjs';
import { hasPostgres, testPostgres, testProcess, testProxy } from '../support/servers.js';

const OUTAGES = {
  crashes: { begin: ({ postgres }) => postgres.crash(), end: ({ postgres }) => postgres.start() },
  'stops answering': { begin: ({ proxy }) => proxy.blackHole(), end: ({ proxy }) => proxy.restore() },
};

describe.concurrent.skipIf(!hasPostgres)('when PostgreSQL', { timeout: 180_000 }, () => {
  for (const [outage, { begin, end }] of Object.entries(OUTAGES)) {
    it(`${outage}, health says so, and firing resumes unaided`, async ({ expect, onTestFinished: atEnd }) => {
      const postgres = await testPostgres({ atEnd });
      const proxy = await testProxy(postgres.url, { atEnd });
      const node = await testProcess({ database: proxy.url, atEnd });
      const health = () => node.call('GET', '/health');
      const owed = await startTicking(node, 20);
      await sleepUntil(owed.from);
      await expect.poll(health).toMatchObject({ status: 200 });

      await begin({ postgres, proxy });
      const blamed = expect.arrayContaining([expect.objectContaining({ name: 'database', healthy: false })]);
      await expect.poll(health).toMatchObject({ status: 503, body: { healthy: false, healthResults: blamed } });
      await sleepUntil(secondAfter(2000));
      expect(await node.call('GET', '/health/live')).toMatchObject({ status: 200 });

      await end({ postgres, proxy });
      await expect.poll(health).toMatchObject({ status: 200, body: { healthy: true } });
      expect(await finalAudit(postgres.url, { ...owed, to: secondAfter(1000) })).toMatchObject(FAULTLESS);
      expect(await node.stop()).toEqual({ code: 0, signal: null });
    });
  }
});
