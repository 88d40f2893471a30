import { expect, test } from 'vitest';
import { testProcess } from '../../support/servers.js';
import { emptyDatabase, onEachStore } from '../../support/stores.js';

const megabytes = (size) => size * 2 ** 20;

onEachStore('workflows that together outweigh the heap', (store) => {
  test('are searched, polled and ended in bulk, and too many to list are refused', { timeout: 180_000 }, async () => {
    const node = await testProcess({ database: await emptyDatabase(store), nodeFlags: ['--max-old-space-size=192'] });
    await node.post('/api/metadata/workflow', { name: 'large', tasks: [{ name: 'work', taskReferenceName: 'work' }] });
    const request = JSON.stringify({ name: 'large', correlationId: 'all', input: { text: 'x'.repeat(megabytes(2)) } });
    const ids = [];
    while (ids.length < 60) ids.push(await node.post('/api/workflow', request));

    expect((await node.get('/api/workflow/search?size=100')).results).toHaveLength(60);
    const { results } = await node.get('/api/workflow/search?size=100&payloads=false');
    expect(results.map(({ workflowId, input }) => workflowId + input).sort()).toEqual(ids.toSorted());
    await expect(node.get('/api/workflow/large/correlated/all')).rejects.toThrow(/400.*60 workflows of \d+ bytes/);
    expect(await node.get('/api/tasks/poll/batch/work?count=100')).toHaveLength(7);
    expect((await node.post('/api/workflow/bulk/terminate', ids)).bulkSuccessfulResults).toEqual(ids);
  });
});
