/** The fields of a schedule that calls a URL. */

import { NativeSelect, SimpleGrid, Textarea, TextInput } from '@mantine/core';
import type { UseFormReturnType } from '@mantine/form';
import type { ReactNode } from 'react';
import { hasBody, URL_CALL_DEFAULTS, URL_CALL_LIMITS, URL_CALL_METHODS } from '../../../../src/common/url-call.js';
import { secretReference } from '../../../../src/wire/secrets.js';
import { NumberField } from '../../components/number-field.js';
import type { Draft } from './draft.js';
import classes from './editor.module.css';

const code = { spellCheck: false, styles: { input: { fontFamily: 'var(--mantine-font-family-monospace)' } } };

export function UrlCallFields({ form }: { form: UseFormReturnType<Draft> }): ReactNode {
  return (
    <>
      <div className={classes.row}>
        <NativeSelect label="Method" data={URL_CALL_METHODS} {...form.getInputProps('call.method')} />
        <TextInput
          label="URL"
          placeholder="https://example.com/jobs/cleanup"
          flex="1 1 16rem"
          inputMode="url"
          autoComplete="off"
          {...code}
          {...form.getInputProps('call.url')}
        />
      </div>
      <Textarea
        label="Headers"
        placeholder={`Authorization: Bearer ${secretReference('TOKEN')}`}
        description={`One on each line. Everyone who can see the schedule can read them, so write a token as ${secretReference('NAME')}.`}
        autosize
        minRows={2}
        maxRows={8}
        {...code}
        {...form.getInputProps('call.headers')}
      />
      {hasBody(form.values.call.method) && (
        <Textarea label="Body" autosize minRows={3} maxRows={16} {...code} {...form.getInputProps('call.body')} />
      )}
      <SimpleGrid cols={{ base: 1, sm: 2 }} spacing="sm">
        <NumberField
          label="Seconds to wait for a reply"
          placeholder={String(URL_CALL_DEFAULTS.timeoutSeconds)}
          min={1}
          max={URL_CALL_LIMITS.timeoutSeconds}
          {...form.getInputProps('call.timeoutSeconds')}
        />
        <NumberField
          label="Retries"
          description="After an error or any status but 2xx. Use 0 if repeating the call is harmful."
          placeholder={String(URL_CALL_DEFAULTS.retries)}
          max={URL_CALL_LIMITS.retries}
          {...form.getInputProps('call.retries')}
        />
      </SimpleGrid>
    </>
  );
}
