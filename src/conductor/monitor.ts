/** Probes the attached server in the background, so that an outage is known before a slot is claimed into it. */

import { SECOND } from '../common/clock.js';
import type { HealthCheck, HealthReport } from '../common/health.js';
import { backoff, Loop, type Service } from '../common/lifecycle.js';
import type { Log } from '../common/log.js';
import { type ConductorClient, FIRST_SHARE, type Server } from './client.js';
import type { Exchanged, Reply } from './exchange.js';
import { describe, isPassingFault, isSuccess, refusesToken } from './replies.js';

const PROBE_INTERVAL = SECOND;
/** A read that every version answers with an empty list, and that does not need the index. */
const CHEAP_READ = { path: '/tasks/queue/polldata', query: { taskType: 'downbeat-probe' } };
/** Start-up waits this long for a first answer, so that a server which is up is never reported as down. */
const FIRST_ANSWER_WAIT = 3 * SECOND;

/** Why this answer to a probe means that no work can be sent; undefined when it can. */
function faultInProbe(exchanged: Exchanged): string | undefined {
  if (exchanged.kind !== 'reply') return describe(exchanged);
  const { status, headers } = exchanged;
  if (status === 404) return "Conductor's API is not at downbeat.conductor.url: it answers 404";
  if (status === 508) return 'downbeat.conductor.url leads back to this Downbeat';
  if (refusesToken(exchanged)) return `Conductor answered ${status}; check downbeat.conductor.key-id and key-secret`;
  if (status >= 300 && status < 400)
    return `Conductor answered with a redirect (${status}); check downbeat.conductor.url`;
  if (isSuccess(exchanged) && String(headers['content-type']).includes('html')) {
    return "A web page answered instead of Conductor's API; downbeat.conductor.url usually ends in /api";
  }
  return isPassingFault(exchanged) && status !== 429 ? describe(exchanged) : undefined;
}

function versionIn(reply: Reply): string | undefined {
  return isSuccess(reply) ? /^"?([\w.+-]{1,60})"?$/.exec(reply.text.trim())?.[1] : undefined;
}

export class Monitor implements Service, HealthCheck {
  readonly name = 'conductor';
  private onProbed: () => void = () => {};
  private readonly loop: Loop;
  /** Undefined until it is known, and for a server without `/version`. */
  version: string | undefined;
  private lacksVersionRoute = false;
  private failures = 0;
  private stopped = false;

  constructor(
    private readonly server: Server,
    private readonly client: ConductorClient,
    private readonly timeout: number,
    private readonly log: Log,
  ) {
    this.loop = new Loop({ name: 'conductor-probe', clock: server.clock, log, tick: () => this.probe() });
    server.availability.onFault = () => this.loop.wake();
  }

  async start(): Promise<void> {
    await this.loop.start();
    await new Promise<void>((resolve) => {
      this.onProbed = resolve;
      setTimeout(resolve, FIRST_ANSWER_WAIT).unref();
    });
  }

  /** Closes every connection to the server, so that no call which hangs can hold up the end. */
  async stop(): Promise<void> {
    this.stopped = true;
    await Promise.all([this.loop.stop(), this.server.endpoint.close()]);
  }

  health(): HealthReport {
    const { availability } = this.server;
    const details = { version: this.version };
    return { healthy: availability.outage === undefined, message: availability.obstacle(), details };
  }

  private async probe(): Promise<number> {
    const { availability } = this.server;
    if (availability.remainingWait() > 0) return availability.remainingWait();
    const exchanged = await this.sendProbe();
    if (this.server.stopping.aborted || this.stopped) return PROBE_INTERVAL;
    const fault = faultInProbe(exchanged);
    this.failures = fault === undefined ? 0 : this.failures + 1;
    if (fault === undefined && exchanged.kind === 'reply') this.answered(exchanged);
    if (fault !== undefined && (this.failures > 1 || exchanged.kind === 'unsent' || availability.outage)) {
      availability.markDown(fault);
    }
    this.onProbed();
    return fault === undefined ? PROBE_INTERVAL : backoff(this.failures, 50, PROBE_INTERVAL);
  }

  /** Before 3.22 there is no `/version`, and Conductor logs each request for it. It is asked again after an outage. */
  private async sendProbe(): Promise<Exchanged> {
    // Every other probe is given up early, so that one lost probe neither causes nor prolongs an outage.
    const probe = { operation: 'probe', timeout: this.timeout * (this.failures % 2 === 0 ? FIRST_SHARE : 1) } as const;
    if (!this.lacksVersionRoute || this.server.availability.outage !== undefined) {
      const exchanged = await this.client.send({ ...probe, path: '/version' });
      this.lacksVersionRoute = exchanged.kind === 'reply' && [404, 500].includes(exchanged.status);
      if (!this.lacksVersionRoute) return exchanged;
    }
    return this.client.send({ ...probe, ...CHEAP_READ });
  }

  private answered(reply: Reply): void {
    const { availability } = this.server;
    this.version = this.lacksVersionRoute ? undefined : (versionIn(reply) ?? this.version);
    if (availability.outage === undefined) return;
    availability.markUp();
    this.log.info({ conductorVersion: this.version ?? 'unknown' }, 'Conductor answers');
  }
}
