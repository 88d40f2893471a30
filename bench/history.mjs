/** The lists of the run history, with 100,000 schedules and 5,000,000 rows. */

import { median, timed } from './support/figures.mjs';
import { idleName, largeInstallation } from './support/fixtures.mjs';
import { STORES, withServer } from './support/server.mjs';

const API = '/api/scheduler';
const DAY = 86_400_000;
const nodeFlags = ['--max-old-space-size=512'];

async function timeLists(server) {
  const [long, middle] = [idleName(0), Date.now() - 25 * DAY];
  const { next } = await server.get(`${API}/runs?to=${middle}`);
  const paths = {
    runs: 'runs',
    laterPage: `runs?after=${next}`,
    failed: `runs?outcome=failed,timed-out&from=${Date.now() - DAY / 2}`,
    noneFound: 'runs?outcome=unknown',
    byWorkflow: 'runs?workflowName=flow-7&outcome=failed',
    fewTagged: 'runs?tag=few:data',
    someTagged: 'runs?tag=some:data',
    someTaggedFailed: 'runs?tag=some:data&outcome=failed',
    manyTagged: 'runs?tag=many:data&outcome=failed',
    ofSchedule: `runs?schedule=${long}&outcome=terminated`,
    executions: `schedules/${long}/executions`,
    stats: `schedules/${long}/stats`,
    attention: 'attention',
    overview: 'overview?summary=true',
    workflows: '../workflow/search?size=100&sort=startTime:DESC',
  };
  const figures = {};
  for (const [name, path] of Object.entries(paths)) {
    const times = [];
    while (times.length < 5) times.push(await timed(() => server.get(`${API}/${path}`)));
    figures[`${name}Ms`] = median(times);
  }
  return { slowestMs: Math.max(...Object.values(figures)), ...figures };
}

export const cases = STORES.map((store) => ({
  name: `history/${store}`,
  runs: 1,
  measure: async ({ quick }) =>
    withServer({ store, template: await largeInstallation(store, quick), nodeFlags }, timeLists),
}));
