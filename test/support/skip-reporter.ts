/** Ends a run that skipped tests by saying where they are, and what this machine lacks. */

import { relative } from 'node:path';
import { python } from './clients.js';
import { conductorMissing, faketimeMissing } from './servers/conductor.mjs';
import { bubblewrap, helm } from './servers/helm.mjs';
import { hasPgBouncer } from './servers/pgbouncer.mjs';
import { hasPostgres } from './servers/postgres.mjs';
import { findProgram } from './servers/program.mjs';
import { hasRedis } from './servers/redis.mjs';
import { hasS3 } from './servers/s3.mjs';
import { DEFAULT_STACK, stackMissing } from './servers/stacks.mjs';
import { hasZooKeeper } from './servers/zookeeper.mjs';

function missing() {
  const found = {
    PostgreSQL: hasPostgres,
    PgBouncer: hasPgBouncer,
    Redis: hasRedis,
    SeaweedFS: hasS3,
    ZooKeeper: hasZooKeeper,
    [`Conductor (needs ${conductorMissing})`]: !conductorMissing,
    [`Conductor on MySQL and Elasticsearch (needs ${stackMissing(DEFAULT_STACK)})`]: !stackMissing(DEFAULT_STACK),
    libfaketime: !faketimeMissing,
    'Python 3.10 with venv': python,
    Chromium: findProgram('chromium'),
    Helm: helm,
    'bubblewrap, run as root': bubblewrap,
    promtool: findProgram('promtool'),
    'systemd-analyze': findProgram('systemd-analyze'),
  };
  return Object.keys(found).filter((name) => !found[name]);
}

export default class SkipReporter {
  onTestRunEnd(modules) {
    const skips = modules
      .map((module) => [relative('.', module.moduleId), [...module.children.allTests('skipped')].length])
      .filter(([, count]) => count > 0);
    const lacking = missing();
    if (skips.length === 0 || lacking.length === 0) return;
    console.log(`Not installed: ${lacking.join(', ')}. Skipped:`);
    for (const [file, count] of skips) console.log(`${String(count).padStart(5)}  ${file}`);
    console.log('docs/contributing.md says how to install them.');
  }
}
