/** Polls for `write_invoice` tasks until it is stopped. */

import { orkesConductorClient, TaskManager } from '@io-orkes/conductor-javascript';

const writeInvoice = {
  taskDefName: 'write_invoice',
  async execute({ inputData: { customer, amounts, slot } }) {
    // A number made from the slot stays the same when the task is retried.
    const invoice = { number: `${customer}-${slot}`, total: amounts.reduce((sum, amount) => sum + amount, 0) };
    console.log(`Invoice ${invoice.number} over ${invoice.total}`);
    return { status: 'COMPLETED', outputData: invoice };
  },
};

const client = await orkesConductorClient({
  serverUrl: process.env.CONDUCTOR_SERVER_URL ?? 'http://127.0.0.1:8080/api',
});
const manager = new TaskManager(client, [writeInvoice]);
manager.startPolling();

for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, async () => {
    await manager.stopPolling();
    process.exit();
  });
}
