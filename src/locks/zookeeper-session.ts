/** One ZooKeeper session, with promises and time limits, which the client library lacks. */

import { Socket } from 'node:net';
import zookeeper, { type Client, type Exception } from 'node-zookeeper-client';
import { SECOND } from '../common/clock.js';
import { Unavailable } from '../common/errors.js';

export interface ZooKeeperOptions {
  servers: string;
  sessionTimeout: number;
}

const PATIENCE = 5 * SECOND;
const { NO_NODE, BAD_VERSION, SESSION_EXPIRED } = zookeeper.Exception;

type Done<Reply> = (error: Error | Exception | null, reply: Reply) => void;

export class ZooKeeperSession {
  private readonly client: Client;
  private connected = false;

  constructor({ servers, sessionTimeout }: ZooKeeperOptions) {
    this.client = zookeeper.createClient(servers, { sessionTimeout, spinDelay: 500, retries: 0 });
    this.client.on('state', (state) => {
      this.connected = state === zookeeper.State.SYNC_CONNECTED;
    });
    this.client.connect();
  }

  /** Returns the path of a new ephemeral node. Paths made later sort after it. */
  async createNumbered(folder: string, text: string): Promise<string> {
    const mode = zookeeper.CreateMode.EPHEMERAL_SEQUENTIAL;
    await this.ask<string>((done) => this.client.mkdirp(folder, done));
    return this.ask<string>((done) => this.client.create(`${folder}/lease-`, Buffer.from(text), mode, done));
  }

  async children(folder: string): Promise<string[]> {
    const names = await this.ask<string[]>((done) => this.client.getChildren(folder, done));
    return names.map((name) => `${folder}/${name}`);
  }

  read(path: string): Promise<{ text: string; version: number } | undefined> {
    return this.ask<{ text: string; version: number } | undefined>(
      (done) =>
        this.client.getData(path, (error, data, stat) =>
          done(error, stat && { text: `${data}`, version: stat.version }),
        ),
      new Map([[NO_NODE, undefined]]),
    );
  }

  /** False when the node or the session is gone. */
  write(path: string, text: string): Promise<boolean> {
    return this.ask<boolean>(
      (done) => this.client.setData(path, Buffer.from(text), (error) => done(error, true)),
      new Map([NO_NODE, SESSION_EXPIRED].map((code) => [code, false])),
    );
  }

  /** False when the node has been written since that version. */
  removeAt(path: string, version: number): Promise<boolean> {
    return this.ask<boolean>(
      (done) => this.client.remove(path, version, (error) => done(error, true)),
      new Map([NO_NODE, BAD_VERSION].map((code) => [code, code === NO_NODE])),
    );
  }

  /** Once this has resolved, a server that is in reach has removed the session's nodes. */
  async close(): Promise<void> {
    const wasConnected = this.connected;
    // The library offers no way to hang up on a server that does not answer, and its socket would keep us alive.
    const socket: unknown = Reflect.get(Reflect.get(this.client, 'connectionManager'), 'socket');
    this.client.close();
    if (!(socket instanceof Socket) || socket.destroyed) return;
    const timer = setTimeout(() => socket.destroy(), wasConnected ? PATIENCE : 0);
    await new Promise((resolve) => socket.once('close', resolve));
    clearTimeout(timer);
  }

  /** `instead` gives the reply for the error codes that are expected. */
  private ask<Reply>(send: (done: Done<Reply>) => void, instead = new Map<number, Reply>()): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const fail = (cause: string): void => reject(new Unavailable(`The ZooKeeper lock is out of reach: ${cause}`));
      const timer = setTimeout(fail, PATIENCE, `no answer within ${PATIENCE / SECOND} s`);
      send((error, reply) => {
        clearTimeout(timer);
        if (!error) return resolve(reply);
        const expected = [...instead].find(([code]) => 'code' in error && error.code === code);
        return expected ? resolve(expected[1]) : fail(String(error));
      });
    });
  }
}
