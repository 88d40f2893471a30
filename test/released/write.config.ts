/** `npm run released:write`: runs the writers beside this file, which need the tests' servers and clock. */

import { defineConfig } from 'vitest/config';
import tests from '../../vitest.config.js';

export default defineConfig((env) => ({
  test: { ...tests(env).test, include: ['test/released/*.write.ts'], testTimeout: 300_000 },
}));
