import { useRef } from 'react';
import type { RobotsVerdict } from '../../src-shared/audit.ts';
import { useQuery } from '../api/use-query.ts';
import { Badge } from '../ui/Badge.tsx';
import { Notice } from '../ui/Notice.tsx';

export function Verdicts({ text, urls, agent }: { text: string; urls: string[]; agent: string }) {
  const query = useQuery('robots.test', agent ? { source: { text }, urls: [...new Set(urls)], agent } : null);
  // The last answer stays while the next is on its way, or the list would blink at every key.
  const verdicts = useRef<RobotsVerdict[]>([]);
  if (query.state === 'ready') verdicts.current = query.value.verdicts;

  if (!text.trim()) return <p className="muted">There are no rules to test. Fetch some, or write your own.</p>;
  if (!agent) return <p className="muted">Name a crawler to see its verdicts.</p>;
  if (query.state === 'failed') return <Notice tone="warn">{query.problem.message}</Notice>;
  return (
    <ul className="verdicts" aria-label="Verdicts">
      {verdicts.current.map(({ url, allowed, rule }) => (
        <li key={url}>
          <Badge tone={allowed ? 'good' : 'bad'}>{allowed ? 'Allowed' : 'Blocked'}</Badge>
          <div className="wrap">
            {url}
            <p className="muted small">{rule}</p>
          </div>
        </li>
      ))}
    </ul>
  );
}
