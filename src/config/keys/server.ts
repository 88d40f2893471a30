import { integer, text } from '../setting.js';

export const serverKeys = {
  host: text('downbeat.host', '127.0.0.1', 'The address to listen on.'),
  port: integer('downbeat.port', 8080, 'The port to listen on; 0 picks a free one.', { max: 65_535 }),
};
