/** MySQL and Elasticsearch, or the stack that TEST_STACK names. scripts/test-stacks goes through them all. */

import { DEFAULT_STACK } from '../support/servers/stacks.mjs';
import { againstStack } from './real-server.js';

againstStack(process.env.TEST_STACK ?? DEFAULT_STACK.name);
