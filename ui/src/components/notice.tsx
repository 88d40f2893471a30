/** A line that must not be missed: a failure, a warning or a piece of news. */

import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import classes from './components.module.css';
import type { Tone } from './status.js';

const ICONS = { good: CircleCheck, bad: CircleAlert, warn: TriangleAlert, busy: Info, quiet: Info };

interface NoticeProps {
  tone: Tone;
  title?: string;
  action?: ReactNode;
  /** Runs across the whole window. */
  banner?: boolean;
  children?: ReactNode;
}

export function Notice({ tone, title, action, banner, children }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={classes.notice} data-tone={tone} data-banner={banner} role={tone === 'bad' ? 'alert' : 'status'}>
      <div className={classes.noticeText}>
        <Icon size={16} />
        <div>
          {title && <strong style={{ fontWeight: 600 }}>{title}. </strong>}
          {children}
        </div>
      </div>
      {action}
    </div>
  );
}
