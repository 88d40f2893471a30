/**
 * A frozen node must not keep its row locks. Between statements, `idle_in_transaction_session_timeout` ends its
 * session. Halfway through sending a statement or receiving a result the session counts as active, and no timeout of
 * PostgreSQL's (before version 17) ends it, so the other nodes do.
 */

import { SECOND } from '../../common/clock.js';
import { MARK_PREFIX } from './connection.js';

export const FROZEN_AFTER = 5 * SECOND;

/** Selects how many sessions it ended. It needs no privilege, because a role may end its own sessions. */
export const END_FROZEN_SESSIONS = `SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity
  WHERE usename = session_user AND datname = current_database() AND starts_with(query, '${MARK_PREFIX}')
    AND state = 'active' AND wait_event IN ('ClientRead', 'ClientWrite')
    AND query_start < clock_timestamp() - interval '${FROZEN_AFTER} milliseconds'`;
