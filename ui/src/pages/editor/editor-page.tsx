/** Loads what the editor begins with: nothing, a schedule to copy, or the schedule to change. */

import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { fetchSchedule, fetchTags } from '../../api/lookups.js';
import type { Schedule, Tag } from '../../api/types.js';
import { Loaded } from '../../components/loaded.js';
import { useQueryString } from '../../components/use-query-string.js';
import { NotFoundPage } from '../../shell/dead-ends.js';
import { useNameInPath } from '../../shell/paths.js';
import { BLANK_SCHEDULE } from './draft.js';
import { Editor } from './editor.js';
import { callDraftOf, startOfCall } from './url-call-draft.js';

function EditorOf({ name, isNew }: { name: string; isNew: boolean }): ReactNode {
  // Read once, never from an earlier visit, and then held here: the cache forgets it during a log-in.
  const [source, setSource] = useState<[Schedule, Tag[]]>();
  const query = useQuery({
    queryKey: ['editing', name],
    queryFn: () => Promise.all([fetchSchedule(name), fetchTags(name)]),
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
  const [schedule, tags] = source;
  return <Editor isNew={isNew} schedule={isNew ? { ...schedule, name: `${name}-copy` } : schedule} tags={tags} />;
}

export function NewSchedulePage(): ReactNode {
  const { get } = useQueryString();
  const copied = get('copy');
  if (copied) return <EditorOf key={copied} name={copied} isNew />;
  const call = get('starts') === 'url' ? startOfCall(callDraftOf(undefined)) : undefined;
  const startWorkflowRequest = { ...BLANK_SCHEDULE.startWorkflowRequest, name: get('workflow') ?? '', ...call };
  return <Editor isNew schedule={{ ...BLANK_SCHEDULE, startWorkflowRequest }} tags={[]} />;
}

export function EditSchedulePage(): ReactNode {
  const name = useNameInPath();
  return <EditorOf key={name} name={name} isNew={false} />;
}
