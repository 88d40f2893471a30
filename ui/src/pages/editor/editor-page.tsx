/** Loads what the editor begins with: nothing, a schedule to copy, or the schedule to change. */

import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { NO_REVISION } from '../../api/revisions.js';
import { Loaded } from '../../components/loaded.js';
import { useQueryString } from '../../components/use-query-string.js';
import { NotFoundPage } from '../../shell/dead-ends.js';
import { useNameInPath } from '../../shell/paths.js';
import { fetchExisting } from '../changes/lookups.js';
import { BLANK_SCHEDULE } from './draft.js';
import { Editor } from './editor.js';
import type { Base } from './save.js';
import { callDraftOf, startOfCall } from './url-call-draft.js';

function EditorOf({ name, isNew }: { name: string; isNew: boolean }): ReactNode {
  // Read once, never from an earlier visit, and then held here: the cache forgets it during a log-in.
  const [source, setSource] = useState<Base>();
  const query = useQuery({
    queryKey: ['editing', name],
    queryFn: () => fetchExisting(name),
    enabled: !source,
    gcTime: 0,
  });
  if (!source) {
    if (query.data) setSource(query.data);
    return (
      <Loaded query={query} missing={<NotFoundPage>There is no schedule named “{name}”.</NotFoundPage>}>
        {() => null}
      </Loaded>
    );
  }
  const copy = { value: { ...source.value, name: `${name}-copy` }, revision: NO_REVISION };
  return <Editor isNew={isNew} opened={isNew ? copy : source} />;
}

export function NewSchedulePage(): ReactNode {
  const { get } = useQueryString();
  const copied = get('copy');
  if (copied) return <EditorOf key={copied} name={copied} isNew />;
  const call = get('starts') === 'url' ? startOfCall(callDraftOf(undefined)) : undefined;
  const startWorkflowRequest = { ...BLANK_SCHEDULE.startWorkflowRequest, name: get('workflow') ?? '', ...call };
  return <Editor isNew opened={{ value: { ...BLANK_SCHEDULE, startWorkflowRequest }, revision: NO_REVISION }} />;
}

export function EditSchedulePage(): ReactNode {
  const name = useNameInPath();
  return <EditorOf key={name} name={name} isNew={false} />;
}
