/** Settings from files, the environment and flags, each beating the one before. Every mistake is reported at once. */

import { messageOf, StartupError } from '../common/errors.js';
import { SECRET_VARIABLE_PREFIX } from '../wire/secrets.js';
import { type GivenSetting, printable, relaxed } from './entry.js';
import { readSettingsFile } from './file.js';
import {
  adviceOn,
  isConductorsFurtherKey,
  isHeading,
  isNearMiss,
  isUnderOurPrefixes,
  settingNamed,
} from './known-keys.js';
import type { Setting } from './setting.js';
import { type Settings, settingsFrom } from './settings.js';

export interface SettingsSources {
  files?: readonly string[];
  environment?: NodeJS.ProcessEnv;
  flags?: readonly GivenSetting[];
}

export interface LoadedSettings {
  settings: Settings;
  warnings: string[];
}

type Source = 'file' | 'environment' | 'flags';

const TRAILING_COMMENT = /\s*#.*$/s;
const PLACEHOLDER = /\$\{([\w.-]+)(?::([^}]*))?\}/g;
/** Kubernetes gives each pod variables for every service: DOWNBEAT_PORT=tcp://…, DOWNBEAT_SERVICE_HOST and so on. */
const SERVICE_ADDRESS = /^(tcp|udp|sctp):\/\//;
const SERVICE_VARIABLE = /_SERVICE_(HOST|PORT(_\w+)?)$|_PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?$/;

/** A slip in the syntax can make a secret part of its key, so a key is cut where it stops looking like one. */
function named({ key, origin }: GivenSetting): string {
  const parts = key.split('.').slice(0, 8);
  const stems = parts.slice(1).map((_, index) => parts.slice(0, index + 1).join('.'));
  const secret = stems.map(settingNamed).find((setting) => setting?.secret);
  return `${printable(secret ? `${secret.key}.…` : key.replace(/(?<=\w[=:"' ]).+/s, '…'))} (${origin})`;
}

class Loader {
  readonly warnings: string[] = [];
  readonly mistakes: string[] = [];
  private readonly chosen = new Map<string, [Setting<unknown>, GivenSetting & { source: Source }]>();

  constructor(private readonly environment: NodeJS.ProcessEnv) {}

  /** Answers with how many of the entries are settings. */
  take(source: Source, entries: readonly GivenSetting[]): number {
    const seen = new Map<string, GivenSetting>();
    for (const entry of entries) {
      const setting = settingNamed(entry.key);
      if (!setting) {
        this.judgeUnknown(source, entry);
        continue;
      }
      const id = relaxed(setting.key);
      const earlier = seen.get(id);
      if (earlier && earlier.text !== entry.text) this.warnings.push(`${named(entry)} overrides ${named(earlier)}`);
      seen.set(id, entry);
      this.chosen.set(id, [setting, { ...entry, source }]);
    }
    return seen.size;
  }

  /** The checked text of each setting that was given, by its key. */
  texts(): Record<string, string> {
    const texts: Record<string, string> = {};
    for (const [setting, entry] of this.chosen.values()) {
      try {
        const text = this.textOf(setting, entry);
        setting.parse(text);
        texts[setting.key] = text;
      } catch (error) {
        this.mistakes.push(describeWrongValue(setting, entry, messageOf(error)));
      }
    }
    return texts;
  }

  private judgeUnknown(source: Source, entry: GivenSetting): void {
    const { key, text } = entry;
    const unknown = (): string => `${named(entry)} is not a setting. ${adviceOn(key)}`;
    if (isConductorsFurtherKey(key)) this.warnings.push(`${named(entry)} is Conductor's, and has no effect here`);
    else if (source === 'flags') this.mistakes.push(unknown());
    else if (text === '' && isHeading(key)) return;
    else if (isUnderOurPrefixes(key)) (source === 'file' ? this.mistakes : this.warnings).push(unknown());
    else if (isNearMiss(key)) this.warnings.push(unknown());
  }

  private textOf(setting: Setting<unknown>, entry: GivenSetting & { source: Source }): string {
    const written = setting.kind === 'text' ? entry.text : entry.text.replace(TRAILING_COMMENT, '');
    if (entry.source !== 'file') return written.trim();
    if (/\s#/.test(written)) this.warnings.push(`${named(entry)} is text, so the # and what follows are part of it`);
    return written
      .replace(PLACEHOLDER, (_whole, name: string, fallback?: string) => this.lookUp(name, fallback))
      .trim();
  }

  private lookUp(name: string, fallback: string | undefined): string {
    const value = this.environment[name] ?? fallback;
    if (value === undefined) throw new Error(`needs the environment variable ${name}, which is not set`);
    return value;
  }
}

function describeWrongValue(setting: Setting<unknown>, entry: GivenSetting, fault: string): string {
  const subject = entry.key === setting.key ? named(entry) : `${setting.key} (${entry.key}, ${entry.origin})`;
  if (!setting.secret)
    return `${subject} is "${printable(entry.text.replace(/\/\/.*@/, '//…@'))}": ${hideLogin(fault)}`;
  return `${subject}: ${entry.text.length > 3 ? fault.replaceAll(entry.text, '…') : fault}`;
}

const hideLogin = (message: string): string => message.replace(/\/\/\S*@/g, '//…@');

function environmentEntries(environment: NodeJS.ProcessEnv): GivenSetting[] {
  return Object.entries(environment)
    .map(([key, text = '']) => ({ key, text, origin: 'the environment' }))
    .filter(({ key, text }) => !SERVICE_ADDRESS.test(text) && !SERVICE_VARIABLE.test(key));
}

export function loadSettings({ files = [], environment = {}, flags = [] }: SettingsSources): LoadedSettings {
  const loader = new Loader(environment);
  for (const file of files) {
    if (loader.take('file', readSettingsFile(file)) === 0) loader.warnings.push(`${file} holds no Downbeat setting`);
  }
  const isSecret = ({ key }: GivenSetting): boolean => key.startsWith(SECRET_VARIABLE_PREFIX);
  const variables = environmentEntries(environment);
  loader.take(
    'environment',
    variables.filter((entry) => !isSecret(entry)),
  );
  const secretVariables = new Map(variables.filter(isSecret).map(({ key, text }) => [key, text]));
  loader.take('flags', flags);
  const texts = loader.texts();
  if (loader.mistakes.length > 0) throw new StartupError(loader.mistakes.join('\n'));
  return { settings: { ...settingsFrom(texts), secretVariables }, warnings: loader.warnings };
}
