import { optionalText } from '../setting.js';

export const conductorKeys = {
  url: optionalText('downbeat.conductor.url', 'The API of a Conductor server to attach to.'),
};
