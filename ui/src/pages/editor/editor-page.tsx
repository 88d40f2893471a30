/** Loads what the editor begins with: nothing, a schedule to copy, or the schedule to change. */

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { fetchSchedule, fetchTags } from '../../api/lookups.js';
import { Loaded } from '../../components/loaded.js';
import { useQueryString } from '../../components/use-query-string.js';
import { NotFoundPage } from '../../shell/dead-ends.js';
import { useNameInPath } from '../../shell/paths.js';
import { BLANK_SCHEDULE } from './draft.js';
import { Editor } from './editor.js';

function EditorOf({ name, isNew }: { name: string; isNew: boolean }): ReactNode {
  const source = useQuery({
    queryKey: ['editing', name],
    queryFn: () => Promise.all([fetchSchedule(name), fetchTags(name)]),
    // Read once, and never from an earlier visit.
    refetchInterval: false,
    staleTime: 'static',
    gcTime: 0,
  });
  return (
    <Loaded query={source} missing={<NotFoundPage>There is no schedule named “{name}”.</NotFoundPage>}>
      {([schedule, tags]) => (
        <Editor
          key={name}
          isNew={isNew}
          schedule={isNew ? { ...schedule, name: `${name}-copy` } : schedule}
          tags={tags}
        />
      )}
    </Loaded>
  );
}

export function NewSchedulePage(): ReactNode {
  const copied = useQueryString().get('copy');
  return copied ? <EditorOf name={copied} isNew /> : <Editor isNew schedule={BLANK_SCHEDULE} tags={[]} />;
}

export function EditSchedulePage(): ReactNode {
  return <EditorOf name={useNameInPath()} isNew={false} />;
}
