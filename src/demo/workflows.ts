/** The demo's workflow definitions. The engine runs every task itself, so they need no worker and no network. */

import type { JsonObject } from '../common/json.js';

function task(type: string, name: string, inputParameters: JsonObject = {}, fields: JsonObject = {}): JsonObject {
  return { name, taskReferenceName: name, type, inputParameters, ...fields };
}

function invoice(region: string): JsonObject {
  const input = { region, slot: '${workflow.input.scheduledTime}' };
  return task('SUB_WORKFLOW', `invoice_${region}`, input, { subWorkflowParam: { name: 'invoice_region' } });
}

const giveUp = task('TERMINATE', 'give_up', {
  terminationStatus: 'FAILED',
  terminationReason: 'The price list was not delivered',
});

export const DEMO_WORKFLOWS: JsonObject[] = [
  {
    name: 'heartbeat',
    description: 'Says how long after its slot it was started.',
    tasks: [
      task('INLINE', 'measure', {
        evaluatorType: 'graaljs',
        expression: '$.started - $.slot',
        slot: '${workflow.input.scheduledTime}',
        started: '${workflow.input.executionTime}',
      }),
    ],
    outputParameters: { millisecondsLate: '${measure.output.result}' },
  },
  {
    name: 'billing',
    description: 'Invoices each region in a sub-workflow.',
    tasks: [invoice('east'), invoice('west')],
    outputParameters: { invoices: ['${invoice_east.output.invoice}', '${invoice_west.output.invoice}'] },
  },
  {
    name: 'invoice_region',
    tasks: [task('NOOP', 'write_invoices')],
    outputParameters: { invoice: '${workflow.input.region}-${workflow.input.slot}' },
  },
  {
    name: 'import_prices',
    description: 'Fails unless its input says that the price list was delivered.',
    tasks: [
      task(
        'SWITCH',
        'check_delivery',
        { delivered: '${workflow.input.delivered}' },
        {
          evaluatorType: 'value-param',
          expression: 'delivered',
          decisionCases: { true: [task('NOOP', 'load')] },
          defaultCase: [giveUp],
        },
      ),
    ],
  },
  {
    name: 'rebuild_index',
    description: 'Takes twelve seconds.',
    tasks: [task('WAIT', 'rebuild', { duration: '12s' })],
  },
  { name: 'send_report', tasks: [task('NOOP', 'send')], outputParameters: { sentTo: '${workflow.input.to}' } },
  {
    name: 'approve_refund',
    description: 'Times out unless somebody answers within an hour.',
    tasks: [task('HUMAN', 'approve')],
    timeoutSeconds: 3600,
    timeoutPolicy: 'TIME_OUT_WF',
  },
  {
    name: 'close_quarter',
    description: 'Waits for a signature, which keeps its finished sub-workflow from the cleaner.',
    tasks: [invoice('east'), task('HUMAN', 'sign_off')],
  },
];
