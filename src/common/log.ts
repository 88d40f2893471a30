/** What the code needs of a logger; pino's fits. Users' text goes in `fields`, never in `message`. */

type Write = (fields: object, message: string) => void;

export interface Log {
  debug: Write;
  info: Write;
  warn: Write;
  error: Write;
}
