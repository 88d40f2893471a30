/** Reads an iCalendar file in the browser, and hands over its days to be looked at before they are saved. */

import { Button, FileButton } from '@mantine/core';
import { Upload } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import type { NamedDays } from '../../../../src/common/icalendar.js';
import { serverNow } from '../../api/connection.js';
import { Notice } from '../../components/notice.js';
import type { Tone } from '../../components/status.js';
import { countOf } from '../../time/format.js';
import { dateIn, VIEWER_ZONE } from '../../time/zones.js';

const LARGEST_FILE_MB = 8;

export function ImportButton({ onRead }: { onRead(days: NamedDays[]): void }): ReactNode {
  const [result, setResult] = useState<{ tone: Tone; text: string }>();
  const reset = useRef<() => void>(null);
  const read = async (file: File | null): Promise<void> => {
    if (!file) return;
    try {
      if (file.size > LARGEST_FILE_MB * 2 ** 20) throw new Error(`it is larger than ${LARGEST_FILE_MB} MB`);
      const { readICalendar } = await import('../../../../src/common/icalendar.js');
      const dateOf = (instant: number): string => dateIn(instant, VIEWER_ZONE);
      const { days, warnings } = readICalendar(await file.text(), { now: serverNow(), dateOf });
      onRead(days);
      const added = `Added ${countOf(days.length, 'event')} from ${file.name}. Check the dates, then save.`;
      setResult({ tone: warnings.length > 0 ? 'warn' : 'good', text: [added, ...warnings].join(' ') });
    } catch (error) {
      setResult({
        tone: 'bad',
        text: `${file.name} was not imported: ${error instanceof Error ? error.message : error}`,
      });
    }
    reset.current?.();
  };
  return (
    <>
      <FileButton accept=".ics,.ical,text/calendar" resetRef={reset} onChange={read}>
        {(props) => (
          <Button {...props} variant="default" size="xs" w="fit-content" leftSection={<Upload size={14} />}>
            Import an .ics file
          </Button>
        )}
      </FileButton>
      {result && <Notice tone={result.tone}>{result.text}</Notice>}
    </>
  );
}
