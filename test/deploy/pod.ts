/** Renders the Helm chart, and runs its container as Kubernetes would: same command, variables, files and user. */

import { chmodSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { parseAllDocuments, stringify } from 'yaml';
import { bubblewrap, helm } from '../support/servers/helm.mjs';
import { LOOPBACK, Program } from '../support/servers/program.mjs';
import { scratchFolder } from '../support/stores.js';

export const CHART = 'deploy/helm';

/** The chart's objects, by kind. */
export async function render(values, ...flags) {
  const file = join(scratchFolder(), 'values.yaml');
  writeFileSync(file, stringify(values));
  const text = await new Program(helm, ['template', 'downbeat', CHART, '--values', file, ...flags]).succeeded();
  return Object.fromEntries(parseAllDocuments(text).map((document) => [document.get('kind'), document.toJS()]));
}

export function volumeWith(files = {}) {
  const folder = join(scratchFolder(), 'volume');
  mkdirSync(folder);
  chmodSync(folder, 0o777);
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text, { mode: 0o644 });
  return folder;
}

/** The files of deploy/Dockerfile's image, taken from this machine and this checkout. */
function imageMounts() {
  const system = ['/usr', '/lib', '/lib64', '/bin', '/etc/hosts', '/etc/passwd'];
  const app = ['package.json', 'node_modules', 'dist'];
  return [
    ...system.flatMap((path) => ['--ro-bind-try', path, path]),
    ...['/opt', '/opt/downbeat', '/etc/downbeat', '/data'].flatMap((path) => ['--dir', path]),
    ...['--chmod', '0755', '/etc', '--proc', '/proc', '--dev', '/dev', '--tmpfs', '/usr/local/bin'],
    ...app.flatMap((name) => ['--ro-bind', realpathSync(name), `/opt/downbeat/${name}`]),
    ...['--ro-bind', process.execPath, '/usr/local/bin/node'],
    ...['--symlink', '/opt/downbeat/dist/cli/main.js', '/usr/local/bin/downbeat', '--chdir', '/data'],
  ];
}

/** `secrets` maps each Secret's name to its entries. `claim` is the folder that stands for the persistent volume. */
export async function startPod({ Deployment, ConfigMap }, { secrets, claim }) {
  const { containers, volumes, securityContext } = Deployment.spec.template.spec;
  const [container] = containers;
  const sourceOf = ({ configMap, secret, persistentVolumeClaim }) =>
    persistentVolumeClaim ? claim : volumeWith(configMap ? ConfigMap.data : secret && secrets[secret.secretName]);
  const mounts = container.volumeMounts.flatMap(({ name, mountPath, readOnly }) => [
    readOnly ? '--ro-bind' : '--bind',
    sourceOf(volumes.find((volume) => volume.name === name)),
    mountPath,
  ]);
  const root = container.securityContext.readOnlyRootFilesystem ? ['--remount-ro', '/'] : [];
  const user = [`--reuid=${securityContext.runAsUser}`, `--regid=${securityContext.runAsGroup}`, '--clear-groups'];
  const env = Object.fromEntries(container.env.map(({ name, value }) => [name, value]));
  const pod = new Program(
    bubblewrap,
    [...imageMounts(), ...mounts, ...root, '--unshare-pid', '--die-with-parent', 'setpriv', ...user].concat(
      container.command,
      container.args,
    ),
    { env: { PATH: '/usr/local/bin:/usr/bin:/bin', ...env } },
  );
  onTestFinished(async () => void (await pod.kill()));

  const url = `http://${LOOPBACK}:${container.ports[0].containerPort}`;
  for (const { httpGet } of [container.startupProbe, container.livenessProbe, container.readinessProbe]) {
    await pod.ready(async () => (await fetch(url + httpGet.path).catch(() => undefined))?.ok);
  }
  return Object.assign(pod, { url });
}
