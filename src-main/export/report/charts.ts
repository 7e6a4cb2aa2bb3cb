import { CATEGORIES, SEVERITIES } from '../../../src-shared/checks.ts';
import { affectedBy, categoryName, groupChecks } from '../../../src-shared/outcomes.ts';
import { capitalised } from '../../../src-shared/words.ts';
import { inSegment } from '../../analysis/segments.ts';
import type { Facts, Section } from './facts.ts';
import { html } from './html.ts';
import { type Bar, bars, type Tone } from './parts.ts';

const DEEPEST = 7;
const AREAS = 8;

/** Each holds the statuses from its own to the next one's. */
const ANSWERS: [from: number, label: string, tone: Tone][] = [
  [0, 'No answer', 'bad'],
  [1, 'Other', 'plain'],
  [200, 'Works (2xx)', 'good'],
  [300, 'Redirects (3xx)', 'low'],
  [400, 'Missing or refused (4xx)', 'warn'],
  [500, 'Server error (5xx)', 'bad'],
  [600, 'Other', 'plain'],
];

export const INDEXABILITY: Record<string, string> = {
  indexable: 'Can appear in search',
  noindex: 'Marked noindex',
  canonicalised: 'Defers to another page',
  blocked: 'Blocked by robots.txt',
  redirect: 'Redirects',
  'client-error': 'Missing or refused',
  'server-error': 'Server error',
  'no-response': 'No answer',
  'other-status': 'Other answer',
};

const WAITS: [belowMs: number, label: string, tone: Tone][] = [
  [200, 'Under 0.2 s', 'brand'],
  [800, '0.2 to 0.8 s', 'brand'],
  [1_800, '0.8 to 1.8 s', 'brand'],
  [Number.MAX_SAFE_INTEGER, '1.8 s or more', 'brand'],
];

/** Adds up the bars that share a label. */
function merged(rows: Bar[]): Bar[] {
  const byLabel = new Map<string, Bar>();
  for (const row of rows) byLabel.set(row.label, { ...row, value: row.value + (byLabel.get(row.label)?.value ?? 0) });
  return [...byLabel.values()];
}

const largestFirst = (rows: Bar[]) => rows.filter(({ value }) => value > 0).sort((a, b) => b.value - a.value);

function depthLabel(depth: number | null): string {
  if (depth === null) return 'No link found';
  if (depth >= DEEPEST) return `${DEEPEST} clicks or more`;
  return ['Start page', '1 click'][depth] ?? `${depth} clicks`;
}

async function waits({ site, segment }: Facts): Promise<Bar[]> {
  const counts = WAITS.map(
    ([below], at) => `count(*) FILTER (ttfb_ms >= ${WAITS[at - 1]?.[0] ?? 0} AND ttfb_ms < ${below}) AS "${at}"`,
  );
  const row = await site.db.one<Record<number, number>>(
    `SELECT ${counts} FROM report WHERE internal AND is_page AND status > 0 AND ${inSegment(site, segment)}`,
  );
  return WAITS.map(([, label, tone], at) => ({ label, tone, value: row?.[at] ?? 0 }));
}

export const charts: Section = {
  about: 'How pages answer, which can be indexed, how deep they lie',
  applies: ({ overview }) => overview.totals.pages > 0,
  async write(facts) {
    const { tasks, checks, byStatus, byIndexability, byDepth } = facts.overview;
    const faults = groupChecks(checks).found.filter(({ severity }) => severity !== 'info');
    const areas = largestFirst(
      CATEGORIES.map((category) => ({
        label: categoryName(category),
        value: faults
          .filter(({ id }) => id.startsWith(`${category}/`))
          .reduce((sum, check) => sum + affectedBy(check), 0),
        tone: 'brand',
      })),
    );
    const answers = Object.entries(byStatus).map(([status, value]): Bar => {
      const [, label = '', tone = 'plain'] = ANSWERS.findLast(([from]) => Number(status) >= from) ?? [];
      return { label, tone, value };
    });
    return html`<div class="charts">
      ${bars(
        'Tasks by priority',
        'How the work divides, from the urgent to the minor.',
        SEVERITIES.slice(0, -1).map((tone) => ({ label: capitalised(tone), value: tasks[tone], tone })),
      )}
      ${bars(
        'Findings by area',
        'A finding is one check failing on one URL.',
        merged(
          areas.map((bar, at) =>
            at < AREAS - 1 || areas.length === AREAS ? bar : { ...bar, label: 'Other areas', tone: 'plain' },
          ),
        ),
      )}
      ${bars('How pages answer', 'What the server said when each page was requested.', largestFirst(merged(answers)))}
      ${bars(
        'Which pages can appear in search',
        'Some pages are rightly kept out, such as a basket.',
        largestFirst(
          Object.entries(byIndexability).map(([reason, value]) => ({
            label: INDEXABILITY[reason] ?? reason,
            value,
            tone: reason === 'indexable' ? 'good' : 'plain',
          })),
        ),
      )}
      ${
        facts.site.settings.source === 'links' &&
        bars(
          'Clicks from the start page',
          'Pages that lie deep are found and visited less.',
          merged(
            byDepth.map(({ depth, count }) => ({
              label: depthLabel(depth),
              value: count,
              tone: depth === null ? 'plain' : 'brand',
            })),
          ),
        )
      }
      ${bars('How quickly the server answers', 'Pages by their wait for the first byte, during the audit.', await waits(facts))}
    </div>`;
  },
};
