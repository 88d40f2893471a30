/** What a file of routes works with. One zod schema gives a route its validation, its types and its OpenAPI entry. */

import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodType } from 'zod';
import { z } from 'zod';
import type { Caller } from '../common/caller.js';
import type { Identity, Permission } from '../wire/access.js';

interface SchemaTypes {
  readonly schema: unknown;
  readonly validator: this['schema'] extends ZodType ? z.output<this['schema']> : unknown;
  readonly serializer: this['schema'] extends ZodType ? z.output<this['schema']> : unknown;
}

export type Api = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  SchemaTypes
>;

/** Registers routes by their full paths. */
export type Routes = (api: Api) => void;

declare module 'fastify' {
  interface FastifyRequest {
    /** The caller's key id or user name; empty when credentials are off. */
    actor: string;
    /** Undefined when credentials are off, and on open routes. */
    identity: Identity | undefined;
    /** The actor and the client's address, for the change log. */
    readonly caller: Caller;
  }
  interface FastifyContextConfig {
    /** The body reaches the route as text, whatever its content type says. */
    textBody?: boolean;
    /** Needs no token. Nor does a GET outside /api and /metrics: the web page and the API documentation. */
    open?: boolean;
    /** An open route that still wants `identity`, if the caller has one. */
    identifies?: boolean;
    /** For a route whose permission depends on the request. Other routes are listed in auth/permissions.ts. */
    permissionOf?(request: FastifyRequest): Permission;
    /** Tells no secret and changes nothing, so it is answered under any host name and in a flood. */
    probe?: boolean;
  }
}

/** The schema of a reply with no body. */
export const emptyReply = z.undefined().describe('Done');

/** The schema of an unquoted `text/plain` reply. */
export const textReply = { description: 'Plain text', content: { 'text/plain': { schema: z.string() } } };
