/** The direction of imports, as docs/architecture.md describes it. */
const features = 'scheduler|retention|engine|alerts|changes|warnings';
const adapters = 'storage|conductor|locks|s3|http';
const outer = 'config|wiring|cli';

const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

module.exports = {
  forbidden: [
    forbid('no-cycles', {}, { circular: true }),
    forbid('cron-is-pure', { path: '^src/cron/' }, { path: '^src/', pathNot: '^src/(cron/|common/suggest\\.ts)' }),
    forbid('cron-does-no-io', { path: '^src/cron/' }, { dependencyTypes: ['core'] }),
    forbid(
      'shared-modules-know-no-feature',
      { path: '^src/(wire|common)/' },
      { path: `^src/(${features}|${adapters}|${outer})/` },
    ),
    forbid(
      'features-stand-alone',
      { path: `^src/(${features})/` },
      { path: `^src/(${features}|${adapters}|${outer})/`, pathNot: '^src/($1/|locks/lock\\.ts)' },
    ),
    forbid(
      'adapters-stand-alone',
      { path: `^src/(${adapters})/` },
      { path: `^src/(${adapters}|${outer})/`, pathNot: '^src/($1/|locks/lock\\.ts)' },
    ),
    forbid(
      'client-loads-no-server',
      { path: '^src/client/' },
      { path: '^src/', pathNot: '^src/(client|wire|common)/' },
    ),
    forbid(
      'commands-are-clients',
      { path: '^src/cli/', pathNot: '^src/cli/(commands/)?(serve|db)' },
      { path: `^src/((${features}|storage|locks|http|wiring)/|app\\.ts)` },
    ),
  ],
  options: { tsPreCompilationDeps: true, doNotFollow: { path: 'node_modules' } },
};
