import { RESPONSE_BANDS } from '../../src-shared/audit.ts';
import type { Filter } from '../../src-shared/tables.ts';
import type { ResultsProps } from '../audit/results.ts';
import { hrefs, type Where } from '../state/route.ts';
import { depthName, URL_SETS, withIndexability } from '../tables/url-filters.ts';
import { Bars, statusBars } from '../ui/Bars.tsx';
import { Card } from '../ui/Card.tsx';
import { Columns } from '../ui/Columns.tsx';
import { words } from '../ui/format.ts';

const NO_PAGES = 'No page was crawled.';
/** A pagination chain can be hundreds of levels deep. */
const DEEPEST = 8;
const SHALLOWEST_CHART = 4;

const pages = (id: string, where: Where, filters?: Filter[]) =>
  hrefs.audit(id, 'urls', { where: { ...URL_SETS.pages, ...where }, filters });

export function StatusChart({ id, overview }: ResultsProps) {
  return (
    <Card title="Pages by status">
      <Bars empty={NO_PAGES} bars={statusBars(overview.byStatus, (status) => pages(id, { status }))} />
    </Card>
  );
}

export function IndexabilityChart({ id, overview }: ResultsProps) {
  return (
    <Card title="Pages by indexability">
      <Bars
        empty={NO_PAGES}
        bars={Object.entries(overview.byIndexability)
          .sort(([, a], [, b]) => b - a)
          .map(([reason, value]) => ({
            label: words(reason),
            value,
            tone: reason === 'indexable' ? 'good' : 'plain',
            href: hrefs.audit(id, 'urls', { where: withIndexability(reason) }),
          }))}
      />
    </Card>
  );
}

export function DepthChart({ id, overview: { byDepth } }: ResultsProps) {
  const sum = (wanted: (depth: number | null) => boolean) =>
    byDepth.reduce((sum, { depth, count }) => sum + (wanted(depth) ? count : 0), 0);
  const greatest = byDepth.findLast(({ depth }) => depth !== null)?.depth ?? 0;
  const levels = Array.from({ length: Math.min(DEEPEST, Math.max(SHALLOWEST_CHART, greatest)) + 1 }, (_, depth) =>
    depth === DEEPEST && greatest > DEEPEST
      ? {
          label: `${depth}+`,
          name: `Depth ${depth} to ${greatest}`,
          value: sum((other) => (other ?? 0) >= depth),
          href: pages(id, {}, [{ column: 'depth', operator: 'at-least', value: depth }]),
        }
      : {
          label: String(depth),
          name: depthName(depth),
          value: sum((other) => other === depth),
          href: pages(id, { depth }),
        },
  );
  const unlinked = {
    label: 'Unlinked',
    name: depthName(null),
    value: sum((depth) => depth === null),
    href: pages(id, { depth: null }),
  };
  return (
    <Card title="Pages by depth" aside="Clicks from the start page">
      <Columns
        empty={NO_PAGES}
        bars={[
          ...levels.map((level) => ({ ...level, tone: 'note' as const })),
          ...(unlinked.value > 0 ? [{ ...unlinked, tone: 'plain' as const }] : []),
        ]}
      />
    </Card>
  );
}

export function ResponseChart({ id, overview: { byResponseTime } }: ResultsProps) {
  const bars = RESPONSE_BANDS.map((from, band) => {
    const to = RESPONSE_BANDS[band + 1];
    const label =
      to === undefined ? `${from / 1000}+ s` : from === 0 ? `< ${to / 1000} s` : `${from / 1000}–${to / 1000} s`;
    const filters: Filter[] = [];
    if (from > 0) filters.push({ column: 'ttfb_ms', operator: 'at-least', value: from });
    if (to) filters.push({ column: 'ttfb_ms', operator: 'below', value: to });
    const tone = from >= 2_000 ? 'bad' : from >= 1_000 ? 'warn' : 'good';
    return { label, name: label, tone, value: byResponseTime[band] ?? 0, href: pages(id, {}, filters) } as const;
  });
  return (
    <Card title="Pages by response time" aside="To the first byte">
      <Columns empty="No page answered." bars={bars} />
    </Card>
  );
}
