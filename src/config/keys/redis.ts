import { optionalText } from '../setting.js';

/** The client takes any other text for a host name, and a cache that is never reached fails without a sign. */
function checkRedisUrl(text: string): void {
  const url = /^rediss?:\/\/[^#]+$/.test(text) ? URL.parse(text) : null;
  if (!url?.hostname || !/^\/?\d*$/.test(url.pathname)) {
    throw new Error('must be a URL such as redis://host:6379/0 or rediss://…; percent-encode / ? # in a password');
  }
}

export const redisKeys = {
  url: {
    ...optionalText(
      'downbeat.redis.url',
      'A `redis://` or `rediss://` URL, for the schedule cache and the `redis` lock. It must lead to a primary: Sentinel and Cluster are not supported.',
      checkRedisUrl,
    ),
    secret: true,
  },
};
