/** Registers pasted workflow definitions. It shows the server's warnings first, and asks before replacing a version. */

import { Button, Checkbox, Textarea } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { problemsOf } from '../../api/api-error.js';
import { answer, api } from '../../api/client.js';
import { type JsonObject, stringifyJson } from '../../api/json.js';
import type { WorkflowDef } from '../../api/types.js';
import { useWarnings } from '../../api/warnings.js';
import { ActionDialog } from '../../components/action-dialog.js';
import { announce } from '../../components/announce.js';
import { WarningNotice } from '../../components/warning-notice.js';
import { countOf } from '../../time/format.js';
import { corrected, readPasted } from './pasted-definitions.js';

const EXAMPLE = {
  name: 'hello',
  version: 1,
  ownerEmail: 'you@example.com',
  tasks: [
    {
      name: 'greet',
      taskReferenceName: 'greet',
      type: 'INLINE',
      inputParameters: { evaluatorType: 'javascript', expression: "'Hello'" },
    },
  ],
};

async function register(definitions: JsonObject[]): Promise<void> {
  try {
    // The server checks the shape.
    const body = definitions as never;
    const refused = Object.entries((await answer(api.PUT('/api/metadata/workflow', { body })))?.bulkErrorResults ?? {});
    if (refused.length > 0) throw new Error(refused.map(([name, why]) => `${name}: ${why}`).join('; '));
  } catch (error) {
    const problems = problemsOf(error).map(({ path, message }) => {
      const [, index, field] = /^(\d+)\.(.*)/s.exec(path) ?? [];
      const which = index && definitions.length > 1 ? `Definition ${Number(index) + 1}, ` : '';
      return `${which}${field ?? path}: ${message}`;
    });
    throw problems.length > 0 ? new Error(problems.join('; ')) : error;
  }
}

interface RegisterDialogProps {
  registered: readonly WorkflowDef[];
  /** The definition to start from. */
  initial?: WorkflowDef;
  onClose(): void;
}

export function RegisterDialog({ registered, initial, onClose }: RegisterDialogProps): ReactNode {
  const [before] = useState(() => (initial ? stringifyJson(initial, 2) : ''));
  const [text, setText] = useState(before);
  const [confirmed, setConfirmed] = useState('');
  const pasted = readPasted(text);
  const definitions = 'problem' in pasted ? [] : pasted.definitions;
  const { lists, isCurrent } = useWarnings('workflows', definitions);
  const replaced = registered
    .filter((stored) =>
      definitions.some(({ name, version }) => name === stored.name && Number(version ?? 1) === stored.version),
    )
    .map(({ name, version }) => `version ${version} of ${name}`)
    .join(', ');
  const save = useMutation({
    mutationFn: () => register(definitions),
    onSuccess: () =>
      announce(
        `Registered ${definitions.length === 1 ? definitions[0]?.name : countOf(definitions.length, 'workflow')}`,
      ),
  });
  return (
    <ActionDialog
      title="Register a workflow"
      confirm="Register"
      size="xl"
      action={save}
      disabled={definitions.length === 0 || (replaced !== '' && confirmed !== replaced)}
      hasChanges={text !== before}
      onClose={onClose}
    >
      <Textarea
        label="Definition"
        description="A Conductor workflow definition as JSON, or a list of them."
        data-autofocus
        autosize
        minRows={10}
        maxRows={20}
        spellCheck={false}
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)' } }}
        value={text}
        error={'problem' in pasted && pasted.problem}
        onChange={(event) => setText(event.target.value)}
      />
      {text === '' && (
        <Button variant="subtle" size="compact-sm" mr="auto" onClick={() => setText(stringifyJson(EXAMPLE, 2))}>
          Insert an example
        </Button>
      )}
      {lists.flatMap((warnings, index) =>
        warnings.map(({ message, field, fix }) => (
          <WarningNotice
            key={`${index} ${field} ${message}`}
            message={definitions.length > 1 ? `${definitions[index]?.name}: ${message}` : message}
            correction={
              fix && { label: `Use ${fix.value}`, apply: () => setText(corrected(text, index, fix.field, fix.value)) }
            }
            disabled={!isCurrent}
          />
        )),
      )}
      {replaced !== '' && (
        <Checkbox
          label={`Replace ${replaced}`}
          description="Running workflows are not affected. To keep the stored definition, raise the version instead."
          checked={confirmed === replaced}
          onChange={(event) => setConfirmed(event.target.checked ? replaced : '')}
        />
      )}
    </ActionDialog>
  );
}
