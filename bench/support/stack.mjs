/** Conductor on MySQL and Elasticsearch, which the cases of a group share. */

import { jsonClient } from '../../test/support/servers/client.mjs';
import { DEFAULT_STACK, stackMissing, startStack } from '../../test/support/servers/stacks.mjs';

/** `get()` starts it on first use, and answers a client with its `apiUrl`. `prepare(client)` runs once. */
export function sharedStack({ properties, prepare = async () => {} } = {}) {
  let started;
  const start = async () => {
    if (stackMissing(DEFAULT_STACK)) throw new Error(`This benchmark needs ${stackMissing(DEFAULT_STACK)}`);
    const { conductor, stop } = await startStack(DEFAULT_STACK, { properties });
    const client = { ...jsonClient(conductor.origin), apiUrl: conductor.url };
    await prepare(client).catch(async (error) => {
      await stop();
      throw error;
    });
    return { client, stop };
  };
  return {
    async get() {
      started ??= start();
      return (await started).client;
    },
    async end() {
      const stack = await started?.catch(() => undefined);
      started = undefined;
      await stack?.stop();
    },
  };
}
