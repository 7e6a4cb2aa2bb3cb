import { useState } from 'react';
import { SKIP_REASONS, type SkipReason } from '../../src-shared/audit.ts';
import type { ResultsProps } from '../audit/results.ts';
import { SettingsChips } from '../settings/SettingsChips.tsx';
import { reuseSettings } from '../start/draft.ts';
import { hrefs, showUrl } from '../state/route.ts';
import { toastError } from '../state/toasts.ts';
import { URL_SETS } from '../tables/url-filters.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { absoluteUrl, count, words } from '../ui/format.ts';

/** Short names, for the reasons whose ids do not read as words. */
const SKIP_NAMES: Partial<Record<SkipReason, string>> = {
  robots: 'Disallowed by robots.txt',
  'robots-sitewalk': 'Closed to Sitewalk',
  'robots-unreachable': 'robots.txt unreadable',
  section: 'Outside the section',
  action: 'Links that act',
  trap: 'In a crawl trap',
  'external-off': 'External, not checked',
  'resources-off': 'Resources, not checked',
  queued: 'Still queued',
};

function UrlQuestion({ siteUrl }: { siteUrl: string }) {
  const [typed, setTyped] = useState('');
  return (
    <form
      className="row"
      onSubmit={(event) => {
        event.preventDefault();
        showUrl(absoluteUrl(typed, siteUrl));
      }}
    >
      <input
        className="grow"
        aria-label="URL to look up"
        placeholder="Missing a page? Enter its URL"
        required
        spellCheck={false}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <Button type="submit">Find out why</Button>
    </form>
  );
}

export function CoverageCard({ id, overview: { coverage, siteUrl, ending } }: ResultsProps) {
  const extent = coverage.complete ? (
    <Badge tone="good">Whole site</Badge>
  ) : (
    <Badge tone="warn">{ending.kind === 'blocked' ? 'No page read' : 'Part of the site'}</Badge>
  );
  return (
    <Card title="Coverage" aside={extent}>
      <div className="coverage grow">
        {coverage.sentences.map((sentence) => (
          <p key={sentence}>{sentence}</p>
        ))}
      </div>
      {coverage.skipped.length > 0 && (
        <div className="chips">
          {coverage.skipped.map(({ reason, count: urls }) => (
            <a
              key={reason}
              className="chip"
              title={`Not crawled because ${SKIP_REASONS[reason]}`}
              href={hrefs.audit(id, 'urls', { where: { ...URL_SETS.notCrawled, not_crawled: reason } })}
            >
              <strong>{count(urls)}</strong> {SKIP_NAMES[reason] ?? words(reason)}
            </a>
          ))}
        </div>
      )}
      <UrlQuestion siteUrl={siteUrl} />
    </Card>
  );
}

export function SettingsCard({ id, project, overview: { settings } }: ResultsProps) {
  const isSample = project.audits.some((audit) => audit.sample);

  const action = !isSample && (
    <button type="button" className="link" onClick={() => reuseSettings(id).catch(toastError)}>
      Change them for a new audit
    </button>
  );
  return (
    <Card title="Settings used" aside={action}>
      <SettingsChips settings={settings} />
    </Card>
  );
}
