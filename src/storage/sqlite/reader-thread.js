/** A worker thread with one read-only connection. It answers each statement with its rows or its error. */

import { parentPort, workerData } from 'node:worker_threads';
import { SqliteFile } from './binding.js';

/** @type {SqliteFile | undefined} */
let file;

parentPort?.on('message', (/** @type {{sql: string, parameters: unknown[]} | 'close'} */ request) => {
  if (request === 'close') {
    file?.close();
    return parentPort?.close();
  }
  try {
    file ??= new SqliteFile(workerData, { readOnly: true });
    parentPort?.postMessage(file.table(request.sql, request.parameters));
  } catch (error) {
    // Copying an Error between threads drops its code.
    parentPort?.postMessage({ error, code: error instanceof Error && 'code' in error ? error.code : undefined });
  }
});
