import { counted, figure } from '../../../src-shared/words.ts';
import { day } from '../wording.ts';
import type { Changes, Section } from './facts.ts';
import { html } from './html.ts';
import { figures, table } from './parts.ts';

function scoreSentence({ health: { before, after }, since }: Changes): string {
  if (before === null || after === null) return `The last audit was on ${day(since)}.`;
  if (before === after) return `The score is ${after}, as it was on ${day(since)}.`;
  return `The score has ${after > before ? 'risen' : 'fallen'} from ${before} to ${after} since ${day(since)}.`;
}

export function changesInBrief(changes: Changes): string {
  const { counts, newlyExcluded } = changes;
  const { fixed, new: added, 'not-checked': unknown } = counts;
  return [
    scoreSentence(changes),
    fixed + added === 0
      ? 'No finding was fixed, and none is new.'
      : `This audit confirms ${fixed === 0 ? 'no finding' : counted(fixed, 'finding')} as fixed, and has ${added === 0 ? 'no new ones' : counted(added, 'new one')}.`,
    unknown > 0 && `It could not check ${counted(unknown, 'earlier result')} again.`,
    newlyExcluded > 0 && `Search engines may no longer list ${counted(newlyExcluded, 'page')} that they could before.`,
  ]
    .filter(Boolean)
    .join(' ');
}

const tally = (count: number, tone = '') =>
  count === 0 ? html`<span class="muted">–</span>` : html`<b class="${tone}">${figure(count)}</b>`;

export const changes: Section = {
  about: 'What is new and what was fixed since the last audit',
  applies: (facts) => facts.changes !== undefined,
  write(facts) {
    const all = facts.changes as Changes;
    const { counts, checks } = all;
    return html`
      <p class="intro">${changesInBrief(all)}</p>
      ${figures([
        [counts.fixed, counts.fixed === 1 ? 'finding fixed' : 'findings fixed', counts.fixed > 0 ? 'good' : undefined],
        [counts.new, counts.new === 1 ? 'new finding' : 'new findings', counts.new > 0 ? 'bad' : undefined],
        [counts['url-added'], counts['url-added'] === 1 ? 'page added' : 'pages added'],
        [counts['url-removed'], counts['url-removed'] === 1 ? 'page removed' : 'pages removed'],
      ])}
      ${
        checks.length > 0 &&
        html`${table(
          [['Check'], ['Fixed', 'count'], ['New', 'count'], ['Not checked', 'count']],
          checks.map((row) => [row.title, tally(row.fixed, 'good'), tally(row.new, 'bad'), tally(row.notChecked)]),
        )}<p class="footnote">A finding is one check failing on one URL. It counts as fixed only if this audit looked again and it was gone.</p>`
      }`;
  },
};
