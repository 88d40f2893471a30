/** The text of docs/reference/settings.md: what is written by hand stays, and the tables follow from the declarations. */

const MARKER = '<!-- `npm run docs:settings` writes the rest of this page from src/config/keys/. -->';

const TITLES = {
  server: 'Server',
  auth: 'Credentials and access',
  keys: 'Named keys',
  proxyUsers: 'Single sign-on',
  alertChannels: 'Alert channels',
  conductor: 'Attached Conductor',
  retention: 'Cleaner',
  changeLog: 'Change log',
  engine: 'Built-in engine',
  sandbox: 'Scripts and jq',
  httpTask: 'HTTP tasks',
};

const code = (text) => `\`${text}\``;
const titleOf = (group) => TITLES[group] ?? group[0].toUpperCase() + group.slice(1);

function rowOf({ key, kind, defaultText, description, aliases = [], secret }) {
  const notes = [
    description,
    ...aliases.map((alias) => `Alias: ${code(alias)}.`),
    ...(secret ? ['Never logged.'] : []),
  ];
  const cells = [code(key), kind, defaultText ? code(defaultText) : 'unset', notes.join(' ')];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

export function settingsPage(present, groups) {
  const sections = Object.entries(groups)
    .map(([group, settings]) => [titleOf(group), Object.values(settings).map(rowOf)])
    .filter(([, rows]) => rows.length > 0)
    .map(([title, rows]) => [`## ${title}`, '', '| Key | Kind | Default | Meaning |', '|---|---|---|---|', ...rows]);
  return `${present.split(MARKER)[0]}${MARKER}\n\n${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
