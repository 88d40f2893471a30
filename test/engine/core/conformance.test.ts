import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testApp } from '../../support/app.js';
import { onEachStore } from '../../support/stores.js';

const folder = join(import.meta.dirname, '../../vectors/conformance');
const files = readdirSync(join(folder, 'engine')).map((name) => join(folder, 'engine', name));
const caseCount = files.flatMap((file) => JSON.parse(readFileSync(file, 'utf8'))).length;

const replay = (url) =>
  new Promise((resolve) => {
    execFile(process.execPath, [join(folder, 'replay.mjs'), '--url', url, ...files], (_, stdout, stderr) =>
      resolve(stdout + stderr),
    );
  });

onEachStore('the cases recorded from Conductor', (store) => {
  test('all give the same results here', { timeout: 300_000 }, async () => {
    const app = await testApp({ store });
    expect(await replay(app.url)).toBe(`${caseCount} passed, 0 failed\n`);
  });
});
