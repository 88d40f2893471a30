import fc from 'fast-check';
import { expect, it } from 'vitest';
import { onEachStore } from '../support/stores.js';
import { cleanerApp, idsIn } from './harness.js';

const FINISHED = ['COMPLETED', 'FAILED', 'TERMINATED', 'TIMED_OUT'];
const DEFAULT_DAYS = 5;
const GLOBS = { '*': /.*/, 'pay_*': /^pay_/, pay_in: /^pay_in$/, '*l': /l$/, '{mail,pay_out}': /^(mail|pay_out)$/ };

const rule = fc.record(
  {
    workflow: fc.constantFrom(...Object.keys(GLOBS)),
    days: fc.constantFrom(0, 0.5, 2, 5, 12),
    statuses: fc.subarray(FINISHED, { minLength: 1 }),
    keepLatest: fc.integer({ min: 0, max: 3 }),
  },
  { requiredKeys: ['workflow', 'days'] },
);

const history = fc
  .array(
    fc.record({
      name: fc.constantFrom('pay_in', 'pay_out', 'mail'),
      status: fc.constantFrom(...FINISHED, ...FINISHED, ...FINISHED, 'RUNNING', 'PAUSED'),
      age: fc.constantFrom(0, 0.5, 2, 4.999, 5, 5.001, 6, 7, 7.5, 12, 13, 13, 40, 40, 400, 400),
      kinship: fc.nat(99),
      held: fc.nat(14).map((roll) => roll === 7),
    }),
    { minLength: 5, maxLength: 40, size: 'max' },
  )
  .map((drawn) =>
    drawn.map(({ kinship, ...workflow }, index) => {
      const id = (place) => `w${String(place).padStart(2, '0')}`;
      const parent = kinship > 95 ? 'gone' : kinship < 40 && index > 0 ? id(kinship % index) : null;
      return { ...workflow, id: id(index), parent };
    }),
  );

/** The rules of retention, said as plainly as can be. */
function survivors(workflows, rules) {
  const ruleOf = ({ name, status }) =>
    rules.find((one) => GLOBS[one.workflow].test(name) && (one.statuses ?? FINISHED).includes(status));
  const isLater = (a, b) => a.age < b.age || (a.age === b.age && a.id > b.id);
  const finished = workflows.filter(({ status }) => FINISHED.includes(status));
  const mustStay = (workflow) => {
    if (!finished.includes(workflow) || workflow.held) return true;
    const { days = DEFAULT_DAYS, keepLatest = 0 } = ruleOf(workflow) ?? {};
    const rivals = finished.filter((other) => other.name === workflow.name && ruleOf(other) === ruleOf(workflow));
    return workflow.age < days || rivals.filter((other) => isLater(other, workflow)).length < keepLatest;
  };
  const rootOf = (workflow) => {
    const parent = workflows.find(({ id }) => id === workflow.parent);
    return parent ? rootOf(parent) : workflow;
  };
  const keptRoots = workflows.filter(mustStay).map(rootOf);
  return workflows.filter((workflow) => keptRoots.includes(rootOf(workflow))).map(({ id }) => id);
}

onEachStore('the cleaner against a plain reference', (store) => {
  it('deletes and audits exactly what has expired, as its dry run foretold', async () => {
    const app = await cleanerApp(store, { 'retention-days': DEFAULT_DAYS, 'batch-size': 6, 'catch-up-days': 2 });
    const seen = { deleted: 0, reasons: new Set() };
    const property = fc.asyncProperty(history, fc.array(rule, { maxLength: 4 }), async (workflows, rules) => {
      fc.pre((await app.call('PUT', '/api/retention/rules', rules)).status === 200);
      for (const table of ['workflow', 'task', 'task_log', 'retention_hold']) {
        await app.database.query.deleteFrom(table).execute();
      }
      await app.seed(workflows);
      for (const { id } of workflows.filter(({ held }) => held)) await app.hold(id);
      const staying = survivors(workflows, rules);
      const going = workflows.map(({ id }) => id).filter((id) => !staying.includes(id));

      const foretold = await app.dryRun();
      const report = await app.pass();

      expect(await app.left()).toEqual(staying);
      expect(await idsIn(app.database, 'task')).toEqual(staying);
      expect(report).toMatchObject({ state: 'COMPLETED', deleted: going.length, missing: 0 });
      expect(foretold).toMatchObject({ wouldDelete: going.length, deleted: 0, kept: report.kept });
      const { results } = await app.audit(`passId=${report.id}`);
      expect(results.map(({ workflowId }) => workflowId).sort()).toEqual(going);
      seen.deleted += going.length;
      for (const reason of Object.keys(report.keptByReason)) seen.reasons.add(reason);
    });
    await fc.assert(property, { seed: store === 'sqlite' ? 5 : 6, numRuns: store === 'sqlite' ? 60 : 20 });
    expect(seen.deleted).toBeGreaterThan(50);
    expect(seen.reasons.size).toBeGreaterThanOrEqual(6);
  });

  it('agrees exactly with its dry run when caps cut through families, pass after pass', async () => {
    const caps = { 'batch-size': 2, 'max-iterations-per-day': 2, 'catch-up-days': 1 };
    const app = await cleanerApp(store, { 'retention-days': DEFAULT_DAYS, ...caps });
    const outcomeOf = ({ deleted, wouldDelete, byWorkflow, examined, keptByReason, capped }) => ({
      gone: deleted + wouldDelete,
      byWorkflow: byWorkflow.map((of) => `${of.workflowName} ${of.deleted + of.wouldDelete} ${of.kept}`).sort(),
      ...{ examined, keptByReason, capped },
    });
    let cappedWithFamilies = 0;
    const property = fc.asyncProperty(history, fc.array(rule, { maxLength: 2 }), async (workflows, rules) => {
      fc.pre((await app.call('PUT', '/api/retention/rules', rules)).status === 200);
      for (const table of ['workflow', 'task', 'task_log']) await app.database.query.deleteFrom(table).execute();
      await app.seed(workflows.map((workflow) => ({ ...workflow, age: workflow.age + DEFAULT_DAYS })));
      for (const isConfirmed of [false, true]) {
        const dryRun = await app.dryRun();
        const real = await app.post(`/api/retention/runs?wait=true${isConfirmed ? `&confirm=${dryRun.id}` : ''}`);
        expect(outcomeOf(real)).toEqual(outcomeOf(dryRun));
        const { results } = await app.audit(`passId=${real.id}`);
        if (real.capped && results.some((entry) => entry.rootWorkflowId !== entry.workflowId)) cappedWithFamilies++;
      }
    });
    await fc.assert(property, { seed: 7, numRuns: store === 'sqlite' ? 30 : 8 });
    expect(cappedWithFamilies).toBeGreaterThan(2);
  });
});
