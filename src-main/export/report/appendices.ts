import { HEALTH_COSTS } from '../../../src-shared/audit.ts';
import { CATEGORIES, type CheckResult } from '../../../src-shared/checks.ts';
import { acceptedBy, categoryName, groupChecks } from '../../../src-shared/outcomes.ts';
import { capitalised, counted, figure } from '../../../src-shared/words.ts';
import { inSegment } from '../../analysis/segments.ts';
import { shortened } from '../wording.ts';
import type { Section } from './facts.ts';
import { html } from './html.ts';
import { address, listed, table } from './parts.ts';

const MAX_ACCEPTED = 100;
const ACCEPTED_EXAMPLES = 3;

const byCategory = (checks: CheckResult[]) =>
  CATEGORIES.map((category) => ({
    name: categoryName(category),
    own: checks.filter(({ id }) => id.startsWith(`${category}/`)),
  })).filter(({ own }) => own.length > 0);

export const passed: Section = {
  about: 'The faults that were looked for and not found',
  applies: ({ overview }) => overview.health !== null && groupChecks(overview.checks).passed.length > 0,
  write({ overview, segment }) {
    const { passed, notRun } = groupChecks(overview.checks);
    const ran = byCategory(overview.checks.filter((check) => !notRun.includes(check)));
    return html`
      <p class="intro">The audit looked for each of these ${figure(passed.length)} problems, and <b>found none of them</b>${segment && ` within “${segment}”`}.</p>
      <div class="passed">${table(
        [['Area', 'area'], ['Looked for, and not found']],
        byCategory(passed).map(({ name, own }) => [
          html`<b>${name}</b><p class="tally">${own.length} of ${ran.find((area) => area.name === name)?.own.length} passed</p>`,
          own.map(({ title }) => title).join('\u00a0\u00a0·\u00a0 '),
        ]),
      )}</div>`;
  },
};

export const accepted: Section = {
  about: 'What was found and is left as it is, with the reasons',
  applies: ({ overview }) => overview.checks.some(acceptedBy),
  async write(facts) {
    const { site, segment, overview } = facts;
    const groups = await site.db.all<{ check: string; reason: string; count: number; urls: string[]; total: number }>(`
      SELECT "check", reason, count(*) AS count, min(url, ${ACCEPTED_EXAMPLES}) AS urls, count(*) OVER () AS total
      FROM accepted WHERE ${inSegment(site, segment)} GROUP BY "check", reason ORDER BY min(rowid) LIMIT ${MAX_ACCEPTED}`);
    const unlisted = (groups[0]?.total ?? 0) - groups.length;
    return html`
      <p class="intro">These were reviewed and are left as they are. They are in no task, and do not affect the score.</p>
      ${table(
        [['Finding', 'name'], ['Where', 'name'], ['Reason']],
        groups.map(({ check, reason, count, urls }) => [
          html`<b>${overview.checks.find(({ id }) => id === check)?.title ?? check}</b>`,
          html`${urls.map((url) => html`<p>${address(facts, url)}</p>`)}${count > urls.length && html`<p class="muted">and ${figure(count - urls.length)} more</p>`}`,
          html`<bdi>${shortened(reason, 800)}</bdi>`,
        ]),
      )}
      ${unlisted > 0 && html`<p class="footnote">${counted(unlisted, 'further reason')} can be supplied as a spreadsheet.</p>`}`;
  },
};

const costs = (of: keyof typeof HEALTH_COSTS) =>
  new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(Object.values(HEALTH_COSTS[of]).map(String));

const whyNotRun = ({ outcome }: CheckResult) =>
  outcome.kind === 'skipped' ? capitalised(outcome.reason) : 'The check could not be completed';

export const coverage: Section = {
  about: 'What was and was not examined, and how the score is made',
  write({ overview, segment }) {
    const { notRun } = groupChecks(overview.checks);
    const reasons = [...new Set(notRun.map(whyNotRun))];
    return html`
      ${segment && html`<p class="intro">This statement is of the whole crawl. The rest of the report keeps to “${segment}”.</p>`}
      <ul class="statement">${overview.coverage.sentences.map((sentence) => html`<li>${sentence}</li>`)}</ul>
      ${
        notRun.length > 0 &&
        html`<h2>Checks that did not run</h2>
        <p class="intro">${notRun.length === 1 ? 'This check counts' : `These ${notRun.length} checks count`} neither as passed nor as failed.</p>
        ${table(
          [['Why not', 'name'], ['What was not checked']],
          reasons.map((reason) => {
            const own = notRun.filter((check) => whyNotRun(check) === reason);
            const areas = byCategory(own).map(({ name, own }) =>
              `${name} (${counted(own.length, 'check')})`.replaceAll(' ', '\u00a0'),
            );
            return [reason, own.length > 4 ? listed(areas) : own.map(({ title }) => html`<p>${title}</p>`)];
          }),
        )}`
      }
      <h2>How the score is made</h2>
      <p class="intro">Every page starts at 100, and loses ${costs('page')} points for each critical, high, medium or low check that it fails.
      The score is the average of all pages, less ${costs('site')} for each such finding that concerns the whole site. It measures technical condition, not rankings or traffic.</p>`;
  },
};
