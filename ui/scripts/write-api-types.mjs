/** Starts the built server on a database of its own, and writes the page's types from the spec that it serves. */

import { writeFile } from 'node:fs/promises';
import { startDownbeat } from '../../test/support/servers/downbeat.mjs';
import { SCHEMA_FILE, SERVER_SETTINGS, typesOf } from './api-types.mjs';

const server = await startDownbeat({ settings: SERVER_SETTINGS });
try {
  const reply = await fetch(`${server.url}/api-docs`);
  if (!reply.ok) throw new Error(`/api-docs answered ${reply.status}`);
  await writeFile(SCHEMA_FILE, await typesOf(await reply.json()));
} finally {
  await server.stop();
}
