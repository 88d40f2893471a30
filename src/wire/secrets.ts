/** How a definition refers to a secret. */

export const SECRET_VARIABLE_PREFIX = 'DOWNBEAT_SECRET_';

export const SECRET_FORM = `Write a secret as \${workflow.secrets.NAME}, with only letters, digits, _ and - in NAME`;

export const secretReference = (name: string): string => `\${workflow.secrets.${name}}`;

/** The name in a path such as `workflow.secrets.TOKEN`. Undefined for any other path. */
export function secretNameIn(path: string): string | undefined {
  return /^workflow\.secrets\.([\w-]{1,200})$/.exec(path)?.[1];
}

/** The names of the secrets that the strings inside a value refer to. */
export function secretsNamedIn(value: unknown, found = new Set<string>()): Set<string> {
  if (typeof value === 'object' && value !== null) {
    for (const child of Object.values(value)) secretsNamedIn(child, found);
  } else if (typeof value === 'string') {
    for (const [, name = ''] of value.matchAll(/(?<!\$)\$\{workflow\.secrets\.([\w-]{1,200})\}/g)) found.add(name);
  }
  return found;
}
