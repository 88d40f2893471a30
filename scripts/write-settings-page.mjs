/** Brings docs/reference/settings.md up to date with the built server's declarations. */

import { readFileSync, writeFileSync } from 'node:fs';
import { settingGroups } from '../dist/config/settings.js';
import { settingsPage } from './settings-page.mjs';

const page = new URL('../docs/reference/settings.md', import.meta.url);
writeFileSync(page, settingsPage(readFileSync(page, 'utf8'), settingGroups));
