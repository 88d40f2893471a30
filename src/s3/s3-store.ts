/** Archive files in an S3 bucket, or in a compatible store. Credentials come from the AWS SDK's standard sources. */

import { Readable } from 'node:stream';
import {
  AbortMultipartUploadCommand,
  CreateMultipartUploadCommand,
  GetObjectCommand,
  HeadObjectCommand,
  NoSuchKey,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { SECOND } from '../common/clock.js';
import type { ObjectStore } from '../retention/archive/object-store.js';

const CONNECT_TIMEOUT = 5 * SECOND;
/** For a connection on which nothing moves. The SDK tries each request three times. */
const IDLE_TIMEOUT = 15 * SECOND;

function objectAt(location: string): { Bucket: string; Key: string } {
  const [Bucket = '', ...key] = location.slice('s3://'.length).split('/');
  return { Bucket, Key: key.join('/') };
}

/** The reply to a HEAD request has no body, so the SDK's message for it says nothing. */
function explained(error: unknown, action: string): unknown {
  if (!(error instanceof S3ServiceException)) return error;
  return new Error(`${action} was answered ${error.$metadata.httpStatusCode} (${error.name}: ${error.message})`);
}

export class S3Store implements ObjectStore {
  readonly root: string;
  private readonly client: S3Client;

  /** `url` is `s3://bucket/prefix`. Stores at an `endpoint` of their own rarely have a host name for each bucket. */
  constructor(url: string, endpoint: string | undefined) {
    this.root = url.replace(/^s3/i, 's3').replace(/\/+$/, '');
    const { AWS_REGION, AWS_DEFAULT_REGION } = process.env;
    // Otherwise the SDK warns at every start that its later versions will need a newer Node.
    process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
    this.client = new S3Client({
      endpoint,
      forcePathStyle: endpoint !== undefined,
      region: AWS_REGION || AWS_DEFAULT_REGION || (endpoint && 'us-east-1'),
      followRegionRedirects: true,
      requestHandler: { connectionTimeout: CONNECT_TIMEOUT, socketTimeout: IDLE_TIMEOUT },
    });
  }

  locationOf(name: string): string {
    return `${this.root}/${name}`;
  }

  /** An object appears only when its upload is complete. It counts once the store also lists it with the right size. */
  async write(location: string, content: Readable, signal?: AbortSignal): Promise<void> {
    const object = objectAt(location);
    let size = 0;
    const Body = content.map((chunk: Buffer) => {
      size += chunk.length;
      return chunk;
    });
    const params = { ...object, Body, ContentType: 'application/gzip' };
    const upload = new Upload({ client: this.client, params });
    const cancel = (): void => void upload.abort();
    signal?.addEventListener('abort', cancel);
    await upload
      .done()
      .finally(() => signal?.removeEventListener('abort', cancel))
      .catch((error: unknown) => {
        throw explained(error, 'The upload (s3:PutObject)');
      });
    const { ContentLength } = await this.client
      .send(new HeadObjectCommand(object), { abortSignal: signal })
      .catch((error: unknown) => {
        throw explained(error, 'The check of the upload (s3:GetObject)');
      });
    if (ContentLength !== size) throw new Error(`${size} bytes were uploaded, but the store has ${ContentLength}`);
  }

  async read(location: string): Promise<Readable | undefined> {
    if (!location.startsWith('s3://')) return undefined;
    try {
      const { Body } = await this.client.send(new GetObjectCommand(objectAt(location)));
      return Body instanceof Readable ? Body : undefined;
    } catch (error) {
      if (error instanceof NoSuchKey) return undefined;
      throw explained(error, 'The download (s3:GetObject)');
    }
  }

  /** Begins an upload and cancels it, which needs no permission to delete objects. */
  async check(): Promise<void> {
    const object = objectAt(this.locationOf('check'));
    try {
      const { UploadId } = await this.client.send(new CreateMultipartUploadCommand(object));
      await this.client.send(new AbortMultipartUploadCommand({ ...object, UploadId }));
    } catch (error) {
      throw explained(error, 'A test upload (s3:PutObject, s3:AbortMultipartUpload)');
    }
  }

  close(): void {
    this.client.destroy();
  }
}
