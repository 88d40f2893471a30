/** Makes docs/screenshot.png: the list of schedules on a real server, in Chromium. */

import { fileURLToPath } from 'node:url';
import { chromium } from 'playwright-core';
import { startDownbeat } from '../../test/support/servers/downbeat.mjs';
import { findProgram } from '../../test/support/servers/program.mjs';
import { addSampleData } from './sample-data.mjs';

const executablePath = findProgram('chromium');
if (!executablePath) throw new Error('Chromium is not installed');

const server = await startDownbeat();
try {
  await addSampleData(server);
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage({
    viewport: { width: 1280, height: 860 },
    deviceScaleFactor: 2,
    timezoneId: 'UTC',
  });
  await page.goto(server.url);
  await page.getByRole('link', { name: 'nightly-billing' }).waitFor();
  await page.evaluate(() => document.fonts.ready);
  await page.screenshot({ path: fileURLToPath(new URL('../../docs/screenshot.png', import.meta.url)) });
  await browser.close();
} finally {
  await server.stop();
}
