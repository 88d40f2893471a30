/** Computes `policy.inputs` for a slot. Only `last-success` depends on anything but the slot and the schedule's crons. */

import { LRUCache } from 'lru-cache';
import { DateTime, FixedOffsetZone, Zone as LuxonZone, type ZoneOffsetFormat } from 'luxon';
import { MINUTE } from '../../common/clock.js';
import { parseZone } from '../../cron/index.js';
import { type DateInput, parseDateSteps } from '../../wire/date-inputs.js';
import type { Timing } from '../model.js';
import { Timetable } from './timetable.js';

export type DateValues = Record<string, string | number | null>;

/** Gives Luxon our zone rules in place of Node's. */
class ScheduleZone extends LuxonZone {
  constructor(private readonly id: string) {
    super();
  }
  override get type(): string {
    return 'schedule';
  }
  override get name(): string {
    return this.id;
  }
  override get isUniversal(): boolean {
    return false;
  }
  override get isValid(): true {
    return true;
  }
  override offset(instant: number): number {
    return parseZone(this.id).spanAt(instant).offset / MINUTE;
  }
  override formatOffset(instant: number, format: ZoneOffsetFormat): string {
    return FixedOffsetZone.instance(this.offset(instant)).formatOffset(instant, format);
  }
  override equals(other: LuxonZone): boolean {
    return other.type === this.type && other.name === this.name;
  }
}

export const usesLastSuccess = ({ policy }: Pick<Timing, 'policy'>): boolean =>
  Object.values(policy?.inputs ?? {}).some(({ from }) => from === 'last-success');

/** A value is null when there is no previous slot, or no successful run. */
export function dateInputsOf(timing: Timing, slot: number, lastSuccess: number | undefined): DateValues {
  const sourceOf = ({ from }: DateInput): number | undefined => {
    if (from !== 'previous-slot') return from === 'slot' ? slot : lastSuccess;
    return new Timetable({ ...timing, scheduleStartTime: undefined, scheduleEndTime: undefined }).previous(slot - 1);
  };
  const values = Object.entries(timing.policy?.inputs ?? {}).map(([key, input]) => {
    const source = sourceOf(input);
    return [key, source === undefined ? null : valueAt(source, timing.zoneId, input)];
  });
  return Object.fromEntries(values);
}

/** The schedules of a herd mostly ask for the same few values. */
const computed = new LRUCache<string, [DateValues[string]]>({ max: 1000 });

function valueAt(source: number, zoneId: string, input: DateInput): DateValues[string] {
  const key = JSON.stringify([source, zoneId, input]);
  const entry = computed.get(key) ?? [
    compute(DateTime.fromMillis(source, { zone: new ScheduleZone(zoneId), locale: 'en-US' }), input),
  ];
  computed.set(key, entry);
  return entry[0];
}

function compute(source: DateTime, { add = '', startOf, format = 'iso' }: DateInput): string | number | null {
  const shifted = (parseDateSteps(add) ?? []).reduce((time, step) => time.plus(step), source);
  const time = startOf ? shifted.startOf(startOf) : shifted;
  if (!time.isValid) return null;
  if (format === 'iso') return time.toISO({ suppressMilliseconds: true })?.replace(/\+00:00$/, 'Z') ?? null;
  if (format === 'epoch-ms') return time.toMillis();
  return format === 'epoch-s' ? time.toUnixInteger() : time.toFormat(format);
}
