/** Wires the built-in engine's definitions. */

import { MetadataService } from '../engine/metadata/metadata-service.js';
import type { Routes } from '../http/api.js';
import { definitionTagRoutes } from '../http/routes/definition-tags.js';
import { taskDefinitionRoutes } from '../http/routes/task-definitions.js';
import { workflowDefinitionRoutes } from '../http/routes/workflow-definitions.js';
import { sqlDefinitionStore } from '../storage/definition-store.js';
import type { Platform } from './part.js';

export function wireMetadata({ database, clock, log }: Platform): { metadata: MetadataService; routes: Routes[] } {
  const metadata = new MetadataService(sqlDefinitionStore(database), clock, log);
  return {
    metadata,
    routes: [
      workflowDefinitionRoutes(metadata),
      taskDefinitionRoutes(metadata),
      definitionTagRoutes(metadata, 'workflow'),
      definitionTagRoutes(metadata, 'task'),
    ],
  };
}
