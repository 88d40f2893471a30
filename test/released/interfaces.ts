/** The four things that users build on. `read` gives one as it is now; `compared` puts it in the terms of a comparison. */

import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { commands } from '../../src/cli/commands/index.js';
import { allSettings } from '../../src/config/settings.js';
import { testApp } from '../support/app.js';
import { exportedTypes } from './exported-types.js';

const object = (fields, required = []) => ({ type: 'object', properties: Object.fromEntries(fields), required });
const byMediaType = ({ content = {} }) =>
  object(Object.entries(content).map(([type, { schema = {} }]) => [type, schema]));

/** An operation is a function from its parameters and body to its successful replies. */
function routesOf({ paths, components }) {
  const functionOf = ({ parameters = [], requestBody, responses }) => {
    const inputs = parameters.map((given) => [`${given.in} ${given.name}`, given.schema, given.required]);
    if (requestBody) inputs.push(['body', byMediaType(requestBody), requestBody.required]);
    const required = inputs.filter(([, , isRequired]) => isRequired).map(([name]) => name);
    const successes = Object.entries(responses).filter(([status]) => status < 300);
    const returns = object(successes.map(([status, reply]) => [status, byMediaType(reply)]));
    return { type: 'function', parameters: object(inputs, required), returns };
  };
  const routes = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(([method, operation]) => [`${method.toUpperCase()} ${path}`, functionOf(operation)]),
  );
  return { received: Object.fromEntries(routes), components };
}

function choicesOf(setting) {
  try {
    setting.parse('?');
  } catch (error) {
    return error.message.match(/one of (.*)/)[1].split(', ');
  }
}

function settings() {
  const keys = allSettings.flatMap((setting) => {
    const schema = { type: setting.kind, ...(setting.kind === 'choice' && { enum: choicesOf(setting) }) };
    return [setting.key, ...(setting.aliases ?? [])].map((key) => [key, schema]);
  });
  return { given: Object.fromEntries(keys) };
}

function usageOf(command) {
  const textOf = ({ argChoices, variadic }) => ({ type: variadic ? 'texts' : 'text', enum: argChoices });
  const flags = command.options.flatMap((option) => {
    const schema = option.required || option.optional ? textOf(option) : { type: 'switch' };
    const spellings = [option.long, option.short].filter(Boolean);
    return spellings.map((flag) => [flag, schema, option.mandatory && flag === spellings[0]]);
  });
  const words = command.registeredArguments.map((word, index) => [
    `argument ${index + 1}`,
    textOf(word),
    word.required,
  ]);
  const inner = command.commands.flatMap((sub) => [sub.name(), ...sub.aliases()].map((name) => [name, usageOf(sub)]));
  const all = [...flags, ...words, ...inner];
  const required = all.filter(([, , isRequired]) => isRequired).map(([name]) => name);
  return object(all, required);
}

async function commandLine() {
  const program = new Command('downbeat');
  for (const { name, load } of commands) (await load()).define(program.command(name));
  return { given: { downbeat: usageOf(program) } };
}

function entryPoints() {
  const { name, exports } = JSON.parse(readFileSync('package.json', 'utf8'));
  const typed = Object.entries(exports).filter(([, { types }]) => types);
  return Object.fromEntries(typed.map(([path, { types }]) => [name + path.slice(1), types]));
}

const asItIs = (described) => described;

export const INTERFACES = [
  { name: 'openapi', read: async () => (await testApp()).get('/api-docs'), compared: routesOf },
  { name: 'exports', read: () => exportedTypes(entryPoints()), compared: asItIs },
  { name: 'settings', read: settings, compared: asItIs },
  { name: 'commands', read: commandLine, compared: asItIs },
];

export const fileOf = (name) => `test/released/interface/${name}.json`;
export const released = (name) => JSON.parse(readFileSync(fileOf(name), 'utf8'));
