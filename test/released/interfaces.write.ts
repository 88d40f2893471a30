/** Saves the REST API, the exports, the settings and the command line as they are now. */

import { writeFileSync } from 'node:fs';
import { test } from 'vitest';
import { fileOf, INTERFACES } from './interfaces.js';

test.each(INTERFACES)('$name', async ({ name, read }) => {
  writeFileSync(fileOf(name), `${JSON.stringify(await read(), undefined, 1)}\n`);
});
