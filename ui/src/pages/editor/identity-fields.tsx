/** What a schedule is called, and how it is found. */

import { Checkbox, SimpleGrid, Stack, TagsInput, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { useKnownTags } from '../../api/lookups.js';
import { Panel } from '../../components/panel.js';
import { tagTexts, tidyTag } from '../../components/tag-links.js';
import type { Draft } from './draft.js';

export function IdentityFields({ form, isNew }: { form: UseFormReturnType<Draft>; isNew: boolean }): ReactNode {
  const known = tagTexts(useKnownTags());
  const setTags = (tags: string[]): void => {
    const tidy = tags.map((tag) => (form.values.tags.includes(tag) ? tag : tidyTag(tag)));
    form.setFieldValue('tags', [...new Set(tidy)].filter(Boolean));
  };
  return (
    <Panel>
      <Stack gap="sm">
        <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
          <TextInput
            label="Name"
            placeholder="nightly-billing"
            autoFocus={isNew}
            readOnly={!isNew}
            variant={isNew ? 'default' : 'filled'}
            autoComplete="off"
            {...form.getInputProps('name')}
          />
          <TagsInput
            label="Tags"
            placeholder="team:payments"
            data={known}
            limit={20}
            {...form.getInputProps('tags')}
            onChange={setTags}
          />
        </SimpleGrid>
        <Textarea
          label="Description"
          placeholder="What it is for, and whom to ask"
          autosize
          maxRows={6}
          {...form.getInputProps('description')}
        />
        {isNew && <Checkbox label="Create it paused" {...form.getInputProps('startsPaused', { type: 'checkbox' })} />}
      </Stack>
    </Panel>
  );
}
