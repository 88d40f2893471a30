import { expect, it } from 'vitest';
import { DAY } from '../../src/common/clock.js';
import { ZONE_DATA_VERSION } from '../../src/cron/index.js';
import { announceZoneData } from '../../src/storage/zone-data-versions.js';
import { testApp } from '../support/app.js';
import { ManualClock } from '../support/manual-clock.js';
import { onEachStore } from '../support/stores.js';

onEachStore('zone data', (store) => {
  it('shows its version, and warns when it is old or another node has another', async () => {
    const clock = new ManualClock(`${Number.parseInt(ZONE_DATA_VERSION, 10)}-12-01`);
    const app = await testApp({ clock, store });
    const warning = async () =>
      (await app.get('/health')).healthResults.find(({ name }) => name === 'zone-data').warning;
    expect([(await app.get('/api/info')).zoneData, await warning()]).toEqual([ZONE_DATA_VERSION, undefined]);
    expect(await app.get('/metrics')).toContain(`downbeat_zone_data_info{version="${ZONE_DATA_VERSION}"} 1`);

    if (store === 'postgres') {
      await expect
        .poll(async () => {
          await announceZoneData(app.platform.database, '2020a', clock.now());
          clock.wakeAll();
          return warning();
        })
        .toContain('another has 2020a');
    }
    clock.advance(400 * DAY);
    await expect.poll(warning).toContain('over a year old');
    expect(await app.get('/metrics')).toContain('downbeat_zone_data_warning{cause="stale"} 1');
  });
});
