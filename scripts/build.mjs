/** Installs what is missing, and builds the server and the web page into dist/. Each is built only if its sources changed. */

import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { install, ROOT, run, say } from './packages.mjs';

const STAMPS = 'dist/.built';

function filesIn(path) {
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => name !== 'node_modules');
  return names.sort().flatMap((name) => filesIn(join(path, name)));
}

function fingerprint(sources) {
  const hash = createHash('sha256');
  for (const file of sources.flatMap(filesIn)) hash.update(`\0${file}\0`).update(readFileSync(file));
  return hash.digest('hex');
}

async function buildIfChanged({ name, sources, output, build }) {
  const [stamp, current] = [join(STAMPS, name), fingerprint(sources)];
  if (existsSync(output) && existsSync(stamp) && readFileSync(stamp, 'utf8') === current) return;
  say(`building the ${name}`);
  mkdirSync(STAMPS, { recursive: true });
  rmSync(stamp, { force: true });
  await build();
  writeFileSync(stamp, current);
}

async function compileServer() {
  const stale = readdirSync('dist').filter((name) => name !== 'ui' && name !== '.built');
  for (const name of stale) rmSync(join('dist', name), { recursive: true });
  await run(process.execPath, ['node_modules/typescript/bin/tsc', '-p', 'tsconfig.json']);
  chmodSync('dist/cli/main.js', 0o755);
  const { applyFileSchema } = await import('../dist/cli/resources/json-schema.js');
  writeFileSync('dist/apply.schema.json', `${JSON.stringify(applyFileSchema(), null, 2)}\n`);
}

async function server() {
  // `prepare` runs at the end of an install, and must not start another. It also runs for `npm pack`.
  if (process.env.npm_lifecycle_event !== 'prepare' || !existsSync('node_modules/typescript')) await install(ROOT);
  const sources = ['src', 'tsconfig.json', 'package-lock.json'];
  await buildIfChanged({ name: 'server', sources, output: 'dist/cli/main.js', build: compileServer });
}

async function page() {
  await install(join(ROOT, 'ui'));
  const build = () => run(process.execPath, ['node_modules/vite/bin/vite.js', 'build'], 'ui');
  await buildIfChanged({ name: 'page', sources: ['ui', 'src/common'], output: 'dist/ui/index.html', build });
}

process.chdir(ROOT);
try {
  await server();
  await page();
} catch (error) {
  say(error.message);
  process.exitCode = 1;
}
