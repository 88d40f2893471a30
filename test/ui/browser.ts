/**
 * Debian's Chromium on the page of a real server. A test that opens a page fails if the page breaks its content
 * security policy, logs an error, throws, or asks another host for anything.
 */

import { AxeBuilder } from '@axe-core/playwright';
import { chromium } from 'playwright-core';
import { afterAll, describe, expect, onTestFinished } from 'vitest';
import { findProgram } from '../support/servers.js';

const executablePath = findProgram('chromium');
let launched: ReturnType<typeof chromium.launch> | undefined;

export function describeInBrowser(title, body) {
  describe.skipIf(!executablePath)(executablePath ? title : `${title} (needs Chromium)`, { timeout: 240_000 }, () => {
    afterAll(async () => {
      await (await launched)?.close();
      launched = undefined;
    });
    body();
  });
}

/** `refusals` are the statuses, or Chromium's names of network errors, that the test brings about on purpose. */
export async function openPage(app, path, { refusals = [], ...options } = {}) {
  launched ??= chromium.launch({ executablePath });
  const context = await (await launched).newContext({
    baseURL: app.url,
    viewport: { width: 1280, height: 900 },
    timezoneId: 'America/New_York',
    locale: 'en-US',
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const faults = [];
  const isExpected = (text) => text.startsWith('Failed to load resource') && refusals.some((one) => text.includes(one));
  page.on('console', (entry) => entry.type() === 'error' && !isExpected(entry.text()) && faults.push(entry.text()));
  page.on('pageerror', (error) => faults.push(error.stack));
  page.on(
    'request',
    (request) =>
      /^(https?|wss?):/.test(request.url()) && !request.url().startsWith(app.url) && faults.push(request.url()),
  );
  await page.addInitScript(() =>
    document.addEventListener('securitypolicyviolation', (event) => console.error(`CSP: ${event.violatedDirective}`)),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults, faults.join('\n')).toEqual([]);
  });
  await page.goto(path);
  return page;
}

export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const link = (scope, name) => scope.getByRole('link', { name, exact: true });
export const field = (scope, label) =>
  scope.getByLabel(label, { exact: true }).and(scope.locator('input, textarea, select'));
export const region = (page, name) => page.getByRole('region', { name, exact: true });

/** Waits until the text is on show. */
export const sees = (scope, text) => scope.getByText(text).filter({ visible: true }).first().waitFor();

export async function pick(page, label, option) {
  await field(page, label).click();
  await page.getByRole('option', { name: option, exact: true }).click();
}

/** Presses a button of the open dialog, and waits until the dialog has gone. */
export async function confirm(page, name) {
  await button(page.getByRole('dialog'), name).click();
  await page.getByRole('dialog').waitFor({ state: 'detached' });
}

/** Waits until the field is marked invalid, and is described by this text. */
export async function expectErrorAt(page, label, text) {
  const errorOf = (input) =>
    input.ariaInvalid === 'true' &&
    input
      .getAttribute('aria-describedby')
      .split(' ')
      .map((id) => document.getElementById(id)?.textContent)
      .join(' ');
  await expect.poll(async () => (await field(page, label).evaluate(errorOf)) || '').toMatch(text);
}

/** Runs axe on what is on show, in light and in dark. */
export async function expectAccessible(page) {
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
    await page.waitForFunction(() => !document.getAnimations().some((one) => one instanceof CSSTransition));
    // Outside its legacy mode, axe opens another page for each run.
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ['violations'], preload: false })
      .analyze();
    const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
    const found = serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`));
    expect(found, `In the ${colorScheme} theme: ${found.join('\n')}`).toEqual([]);
  }
}
