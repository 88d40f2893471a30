import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PAGES, textOf } from './pages.js';

const proseOf = (page) => textOf(page).replace(/^```.*?^```/gms, '');

/** As GitHub makes them. */
const anchorsOf = (page) =>
  (proseOf(page).match(/(?<=^#+ ).*/gm) ?? []).map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function linksOf(page) {
  const withoutCode = proseOf(page).replace(/`[^`\n]*`/g, '');
  return (withoutCode.match(/(?<=\]\()[^)\s]+/g) ?? []).filter((link) => !/^https?:/.test(link));
}

function resolves(page, link) {
  const [path, anchor] = link.split('#');
  const target = path === '' ? page : join(dirname(page), path);
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test('every relative link and anchor in the manual resolves', () => {
  const broken = PAGES.flatMap((page) => linksOf(page).flatMap((link) => (resolves(page, link) ? [] : [[page, link]])));
  expect(broken).toEqual([]);
  const probes = ['docs/reference/cron.md#zones', 'docs/reference/cron.md#nowhere', 'docs/nowhere.md'];
  expect(probes.map((link) => resolves('README.md', link))).toEqual([true, false, false]);
});

test("the manual's index links to every page under docs/", () => {
  const linked = ['docs/README.md', ...linksOf('docs/README.md').map((link) => join('docs', link))];
  expect(PAGES.filter((page) => page.startsWith('docs/') && !linked.includes(page))).toEqual([]);
});

test('every file and folder that the architecture page names exists', () => {
  const paths = proseOf('docs/architecture.md').match(/(?<=`)[\w/-]+(\.ts|\/)(?=`)/g);
  const exists = (path) => ['.', 'src', 'src/scheduler/firing'].some((folder) => existsSync(join(folder, path)));
  expect(paths.filter((path) => !exists(path))).toEqual([]);
});

test('only the page on convergence mentions orgId', () => {
  expect(PAGES.filter((page) => /org_?id/i.test(textOf(page)))).toEqual(['docs/explanation/convergence.md']);
});
