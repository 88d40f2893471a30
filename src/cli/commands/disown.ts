/** `downbeat disown`: takes a resource out of its owner's management, and keeps the resource. */

import { Argument, type Command } from 'commander';
import { managedResource, RULES_NAME } from '../../wire/ownership.js';
import { prepare, withExamples } from '../action.js';
import { pathTo } from '../client/api.js';
import { actOnServer, withUrlOption } from '../client/connect.js';
import { OWNERS } from '../client/routes.js';
import { EXIT, Failure } from '../failure.js';
import type { Host } from '../terminal/host.js';

export function define(command: Command, host: Host): void {
  withUrlOption(prepare(command))
    .addArgument(new Argument('<kind>', 'the kind of resource').choices(managedResource.shape.kind.options))
    .argument('[name]', 'not needed for rules');
  withExamples(command, 'disown schedule nightly', 'disown rules');
  actOnServer(command, host, async ({ api, terminal }) => {
    const [kind = '', name = kind === 'rules' ? RULES_NAME : undefined] = command.args;
    if (name === undefined) throw new Failure(EXIT.invalid, `give the name of the ${kind}`);
    await api.call('DELETE', pathTo(`${OWNERS}/${kind}`, name));
    terminal.report({ kind, name }, () => terminal.line(`Removed the owner of ${kind} ${name}`));
  });
}
