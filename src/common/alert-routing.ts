/** Which channels receive an alert. The web page uses it too. */

export interface ChannelRule {
  name: string;
  /** Each is `key:value`, or a key alone for any value. */
  tags: readonly string[];
  catchAll: boolean;
}

/** What a schedule says about where its alerts go. */
export interface Addressing {
  tags: { key: string; value?: string }[];
  alertChannels: string[];
}

/** Channel names are settings' keys, so letter case, `-` and `_` do not tell them apart. */
const normalized = (name: string): string => name.toLowerCase().replace(/[-_\s]/g, '');

export function channelNamed<Named extends { name: string }>(
  channels: readonly Named[],
  name: string,
): Named | undefined {
  return channels.find((channel) => normalized(channel.name) === normalized(name));
}

export function channelsFor(rules: readonly ChannelRule[], { tags, alertChannels }: Addressing): string[] {
  const named = new Set(alertChannels.map(normalized));
  // A channel's tags cannot have spaces around the colon, so those of a schedule's tag must not count.
  const held = new Set(tags.flatMap(({ key, value = '' }) => [key.trim(), `${key.trim()}:${value.trim()}`]));
  const claiming = rules.filter((rule) => named.has(normalized(rule.name)) || rule.tags.some((tag) => held.has(tag)));
  return (claiming.length > 0 ? claiming : rules.filter((rule) => rule.catchAll)).map(({ name }) => name);
}

export function unknownChannel(channels: readonly { name: string }[], name: string): string {
  const known =
    channels.length > 0 ? `The channels are: ${channels.map((one) => one.name).join(', ')}` : 'None is set up';
  return `There is no alert channel '${name}'. ${known}. Channels are the settings downbeat.alerts.channels.NAME.*`;
}
