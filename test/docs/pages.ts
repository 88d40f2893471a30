/** The manual's pages, and the examples in them. */

import { readdirSync, readFileSync } from 'node:fs';
import { Program } from '../support/servers/program.mjs';

const pagesIn = (folder) =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory() && entry.name !== 'node_modules') return pagesIn(path);
    return path.endsWith('.md') ? [path] : [];
  });

export const PAGES = ['README.md', 'CHANGELOG.md', ...pagesIn('docs'), ...pagesIn('examples')];

export const textOf = (page) => readFileSync(page, 'utf8');

/** Throws when the page has none. */
export function blocksOf(page, language) {
  const blocks = textOf(page).match(new RegExp(`(?<=\`\`\`${language}\n).*?(?=\`\`\`)`, 'gs'));
  if (!blocks) throw new Error(`${page} has no ${language} example`);
  return blocks;
}

/** Runs shell commands against the server on `port`, and answers what they print. An error reply fails them. */
export function runCommands(commands, port) {
  const strictCurl = 'curl() { command curl --noproxy localhost --fail-with-body "$@"; }';
  return new Program('sh', ['-ec', `${strictCurl}\n${commands.replaceAll(':8080/', `:${port}/`)}`]).succeeded();
}
