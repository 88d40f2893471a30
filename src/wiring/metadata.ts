/** Wires the built-in engine's definitions. */

import { BuiltInChecks } from '../engine/metadata/built-in-checks.js';
import { MetadataService } from '../engine/metadata/metadata-service.js';
import type { Secrets } from '../engine/secrets/secrets.js';
import type { Routes } from '../http/api.js';
import { definitionTagRoutes } from '../http/routes/definition-tags.js';
import { taskDefinitionRoutes } from '../http/routes/task-definitions.js';
import { workflowDefinitionRoutes } from '../http/routes/workflow-definitions.js';
import { sqlDefinitionStore } from '../storage/definition-store.js';
import type { EngineChecks } from '../warnings/engine-checks.js';
import type { Platform } from './part.js';

export function wireMetadata(
  { database, clock, log }: Platform,
  secrets: Secrets,
): { metadata: MetadataService; checks: EngineChecks; routes: Routes[] } {
  const metadata = new MetadataService(sqlDefinitionStore(database), clock, log);
  const checks = new BuiltInChecks(metadata, secrets);
  return {
    metadata,
    checks,
    routes: [
      workflowDefinitionRoutes(metadata, checks),
      taskDefinitionRoutes(metadata, checks),
      definitionTagRoutes(metadata, 'workflow'),
      definitionTagRoutes(metadata, 'task'),
    ],
  };
}
