/** Microseconds per slot, against dist/. Prints one JSON line. Usage: node bench/cron.mjs [slots per case] */

import { nextSlot, parseCron, parseZone, previousSlot } from '../dist/cron/index.js';

const slots = Number(process.argv[2] ?? 500_000);
const START = Date.parse('2027-01-01T00:00:00Z');
const YEAR = 365 * 86_400_000;
const HERD = 10_000;

function milliseconds(work) {
  const began = performance.now();
  work();
  return performance.now() - began;
}

const rounded = (value) => Number(value.toFixed(2));

/** Walks from slot to slot within a year of the start, looking cron and zone up each time as the scheduler does. */
function microsecondsPerSlot(cron, zone, step = nextSlot) {
  const walk = () => {
    let at = START;
    for (let done = 0; done < slots; done++) {
      at = step(parseCron(cron), parseZone(zone), at);
      if (Math.abs(at - START) > YEAR) at = START;
    }
  };
  walk();
  return rounded((milliseconds(walk) * 1000) / slots);
}

// First, while no cron or zone has been seen.
const zones = Intl.supportedValuesOf('timeZone');
const coldHerdMs = milliseconds(() => {
  for (let n = 0; n < HERD; n++) {
    nextSlot(parseCron(`0 ${n % 60} ${n % 23} * * *`), parseZone(zones[n % zones.length]), START);
  }
});

console.log(
  JSON.stringify({
    benchmark: 'cron',
    coldHerd: { schedules: HERD, zones: zones.length, ms: rounded(coldHerdMs) },
    microsecondsPerSlot: {
      everySecondUtc: microsecondsPerSlot('* * * * * *', 'UTC'),
      everySecondNewYork: microsecondsPerSlot('* * * * * *', 'America/New_York'),
      weekdaysNewYork: microsecondsPerSlot('0 0 9 * * MON-FRI', 'America/New_York'),
      lastFridayBerlin: microsecondsPerSlot('0 30 2 ? * FRIL', 'Europe/Berlin'),
      previousWeekdaysNewYork: microsecondsPerSlot('0 0 9 * * MON-FRI', 'America/New_York', (cron, zone, at) =>
        previousSlot(cron, zone, at - 1),
      ),
    },
  }),
);
