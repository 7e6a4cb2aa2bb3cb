import type { ReactNode } from 'react';
import { SEVERITIES, type Severity } from '../../src-shared/checks.ts';
import { capitalised } from '../../src-shared/words.ts';
import { count, words } from './format.ts';
import { statusTone, type Tone } from './labels.ts';

export function Badge({ tone = 'plain', children }: { tone?: Tone | Severity; children: ReactNode }) {
  return <span className={`badge tone-${tone}`}>{children}</span>;
}

export function SeverityBadge({ severity }: { severity: Severity }) {
  return <Badge tone={severity}>{capitalised(severity)}</Badge>;
}

export function StatusBadge({ status, error }: { status: number | null; error?: string | null }) {
  if (status === null) return <Badge>Not crawled</Badge>;
  return <Badge tone={statusTone(status)}>{status || words(error ?? 'no-response')}</Badge>;
}

export function Dot({ tone }: { tone: Tone | Severity }) {
  return <span className={`dot tone-${tone}`} />;
}

export function SeverityTally({
  counts,
  hrefOf,
}: {
  counts: Record<Severity, number>;
  hrefOf?(severity: Severity): string;
}) {
  const Element = hrefOf ? 'a' : 'span';
  return SEVERITIES.filter((severity) => counts[severity] > 0).map((severity) => (
    <Element key={severity} className="tally" href={hrefOf?.(severity)}>
      <Dot tone={severity} /> {count(counts[severity])} {severity}
    </Element>
  ));
}
