import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { testApp } from '../support/app.js';
import { ACCESS, INSTALL_PATIENCE, python, pythonClient } from '../support/clients.js';
import { Program } from '../support/servers/program.mjs';

const SCENARIOS = fileURLToPath(new URL('python_client.py', import.meta.url));

describe.skipIf(!python)('the Python client (needs python3 with venv)', () => {
  beforeAll(() => pythonClient().then(() => {}), INSTALL_PATIENCE);

  test.each(ACCESS)(
    'drives schedules, definitions, workflows and a worker, $title',
    async ({ settings, environment }) => {
      const { url } = await testApp({ settings });
      const env = { CONDUCTOR_SERVER_URL: `${url}/api`, ...environment };
      const scenarios = new Program(await pythonClient(), ['-B', SCENARIOS], { env });
      onTestFinished(() => scenarios.stop());
      await scenarios.succeeded();
      expect(scenarios.stderr).toMatch(/Ran [1-9]\d* tests/);
    },
    180_000,
  );
});
