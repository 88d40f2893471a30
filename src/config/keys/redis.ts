import { optionalText } from '../setting.js';

export const redisKeys = {
  url: {
    ...optionalText(
      'downbeat.redis.url',
      'A `redis://` or `rediss://` URL, for the schedule cache and the `redis` lock.',
    ),
    secret: true,
  },
};
