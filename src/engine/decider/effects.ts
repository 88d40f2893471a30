/** What a decision needs from other workflows. It is carried out in the same transaction. */

import type { Refusal } from '../../common/errors.js';
import type { StartWorkflowRequest } from '../../wire/start-request.js';
import type { TaskState } from '../model/state.js';

export type Effect =
  | {
      kind: 'start';
      request: StartWorkflowRequest;
      /** A sub-workflow has this one as its parent; the other two stand alone. */
      role: 'sub-workflow' | 'failure-workflow' | 'independent';
      /** The request's inline definition was written in a saved one, so it may use secrets. */
      hasSavedDefinition?: boolean;
      /** The effect is dropped if this task has ended meanwhile. */
      task?: TaskState;
      resume(outcome: string | Refusal): void;
    }
  | { kind: 'terminate'; workflowId: string; reason: string }
  | { kind: 'tell-parent' };
