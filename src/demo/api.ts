/** The demo is loaded through the same REST API that a user calls. */

import { MINUTE, systemClock } from '../common/clock.js';
import { StartupError } from '../common/errors.js';
import { type JsonObject, parseJson, stringifyJson } from '../common/json.js';

export class DemoApi {
  constructor(private readonly url: string) {}

  async send(method: string, path: string, body?: unknown): Promise<string> {
    const reply = await fetch(`${this.url}/api${path}`, {
      method,
      headers: { 'content-type': 'application/json' },
      body: body === undefined ? undefined : stringifyJson(body),
    });
    const text = await reply.text();
    if (!reply.ok) throw new StartupError(`The demo could not be loaded: ${method} ${path} answered ${text}`);
    return text;
  }

  /** Answers with the workflow's id. */
  start(name: string, input: JsonObject): Promise<string> {
    return this.send('POST', '/workflow', { name, input });
  }

  /** Reads `path` until `isReady` accepts the reply. */
  async waitFor(path: string, isReady: (reply: unknown) => boolean): Promise<void> {
    const deadline = systemClock.now() + MINUTE;
    while (!isReady(parseJson(await this.send('GET', path)))) {
      if (systemClock.now() > deadline) throw new StartupError(`The demo could not be loaded: ${path} did not settle`);
      await systemClock.sleep(1);
    }
  }
}
