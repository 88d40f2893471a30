import { duration, optionalText } from '../setting.js';

function checkHttpUrl(url: string): void {
  if (!/^https?:\/\/\S+$/i.test(url) || !URL.canParse(url)) throw new Error('must be an http:// or https:// URL');
}

export const alertKeys = {
  webhookUrl: {
    ...optionalText(
      'downbeat.alerts.webhook-url',
      'Gets JSON for a failed start, missed slots, an automatic pause and a failed pass of the cleaner.',
      checkHttpUrl,
    ),
    secret: true,
  },
  minInterval: duration(
    'downbeat.alerts.min-interval',
    '5m',
    'The least time between two alerts of one type about one schedule. Those in between are counted in the next.',
  ),
};
