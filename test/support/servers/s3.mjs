/** A private S3-compatible store: SeaweedFS, with one bucket and one key. */

import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { CreateBucketCommand, ListObjectsV2Command, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { findProgram, freePort, LOOPBACK, onFreePort, Program, restartable, scratch } from './program.mjs';

const weed = findProgram('weed', [join(homedir(), '.cache/downbeat/seaweedfs/bin')]);

export const hasS3 = weed !== undefined;

const Bucket = 'history';
const credentials = { accessKeyId: 'archiver', secretAccessKey: 'archiver-secret' };

/** The AWS SDK uses these keys alone, and never asks a cloud's metadata service. */
export const S3_ENV = {
  AWS_ACCESS_KEY_ID: credentials.accessKeyId,
  AWS_SECRET_ACCESS_KEY: credentials.secretAccessKey,
  AWS_REGION: 'us-east-1',
  AWS_PROFILE: '',
  AWS_SESSION_TOKEN: '',
  AWS_EC2_METADATA_DISABLED: 'true',
};

async function flagsFor(folder, port) {
  const config = join(folder, 's3.json');
  const key = { accessKey: credentials.accessKeyId, secretKey: credentials.secretAccessKey };
  const identities = [{ name: 'archiver', credentials: [key], actions: ['Admin', 'Read', 'Write', 'List'] }];
  writeFileSync(config, JSON.stringify({ identities }));
  const flags = [`-dir=${folder}`, `-ip=${LOOPBACK}`, '-s3', `-s3.config=${config}`, `-s3.port=${port}`];
  for (const part of ['master', 'volume', 'filer']) flags.push(`-${part}.port=${await freePort()}`);
  for (const part of ['master', 'volume', 'filer', 's3']) flags.push(`-${part}.port.grpc=${await freePort()}`);
  for (const part of ['filer', 's3']) flags.push(`-${part}.localSocket=${join(folder, `${part}.sock`)}`);
  const small = ['-master.volumeSizeLimitMB=256', '-volume.max=64', '-volume.minFreeSpace=0'];
  return [...flags, ...small, '-s3.port.iceberg=0', '-master.telemetry=false', '-master.electionTimeout=100ms'];
}

/** Answers `{port, url, bucket, keys(prefix), put()}` and the controls of `restartable`. */
export function startS3() {
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const folder = scratch('s3');
  return onFreePort(async (port) => {
    const [url, flags] = [`http://${LOOPBACK}:${port}`, await flagsFor(folder.path, port)];
    const region = S3_ENV.AWS_REGION;
    const client = new S3Client({ endpoint: url, region, credentials, forcePathStyle: true, maxAttempts: 1 });
    // A tiny object would need no volume.
    const put = () => client.send(new PutObjectCommand({ Bucket, Key: 'ready', Body: Buffer.alloc(100_000) }));
    const isWritable = async () => {
      await client.send(new CreateBucketCommand({ Bucket })).catch(() => {});
      return put().catch(() => false);
    };
    const controls = await restartable(folder, async () => {
      const program = new Program(weed, ['server', ...flags], { cwd: folder.path });
      await program.ready(() => /Start Seaweed S3 API Server/.test(program.output()) && isWritable());
      return program;
    });
    const keys = async (Prefix) => {
      const { Contents = [] } = await client.send(new ListObjectsV2Command({ Bucket, Prefix }));
      return Contents.map(({ Key }) => Key);
    };
    return Object.assign(controls, { port, url, bucket: Bucket, keys, put });
  });
}
