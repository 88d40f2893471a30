/** `keepLatest` leaves that many runs, whatever the index says and whatever is deleted meanwhile. */

import { afterEach, expect, it, vi } from 'vitest';
import { Remover } from '../../src/retention/remover.js';
import { BuiltInIndex } from '../../src/storage/retention/built-in-index.js';
import { onEachStore } from '../support/stores.js';
import { cleanerApp, many } from './harness.js';

afterEach(() => vi.restoreAllMocks());

onEachStore('keepLatest', (store) => {
  const runs = many(12, (index) => ({ age: 100 - index }));
  const ids = runs.map(({ id }) => id);

  async function setUp() {
    const app = await cleanerApp(store, { 'batch-size': 4 });
    await app.seed(runs);
    await app.put('/api/retention/rules', [{ workflow: '*', days: 0, keepLatest: 3 }]);
    return app;
  }

  it('leaves three when the latest three are deleted by hand after a batch was judged', async () => {
    const app = await setUp();
    const { remove } = Remover.prototype;
    vi.spyOn(Remover.prototype, 'remove').mockImplementationOnce(async function* (...call) {
      await app.delete('/api/workflow/bulk/remove', ids.slice(-3));
      yield* remove.apply(this, call);
    });
    expect((await app.pass()).keptByReason).toEqual({ changed: 4, latest: 3 });
    await app.pass();
    expect(await app.left()).toEqual(ids.slice(-6, -3));
  });

  it.for([
    ['nothing', []],
    ['runs that are gone', ['a', 'b', 'c']],
    ['the oldest runs', ids.slice(0, 3)],
  ])('keeps the latest three when the index suggests %s', async ([, suggested]) => {
    const app = await setUp();
    vi.spyOn(BuiltInIndex.prototype, 'latestFinished').mockResolvedValue(suggested);
    expect((await app.pass()).deleted).toBeGreaterThan(0);
    expect((await app.left()).slice(-3)).toEqual(ids.slice(-3));
  });
});
