import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SCHEMA_FILE, SERVER_SETTINGS, typesOf } from '../../ui/scripts/api-types.mjs';
import { testApp } from '../support/app.js';

test("the page's API types are those of the spec that the server serves", async () => {
  const app = await testApp({ settings: SERVER_SETTINGS });
  const current = await typesOf(await app.get('/api-docs'));
  expect(readFileSync(SCHEMA_FILE, 'utf8'), 'they are stale: run `npm run ui:types`').toBe(current);
});
