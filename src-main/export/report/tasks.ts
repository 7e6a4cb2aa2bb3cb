import { affectedBy, groupChecks } from '../../../src-shared/outcomes.ts';
import { counted, figure } from '../../../src-shared/words.ts';
import type { TaskBrief } from '../task-briefs.ts';
import { firstLines, verdictOf } from '../wording.ts';
import type { Facts, Section } from './facts.ts';
import { html } from './html.ts';
import { address, badge, pageOf, spoken, table, titleOf } from './parts.ts';

export const EXAMPLES = 5;
const EVIDENCE_LINES = 2;

function examplesOf(facts: Facts, { examples, pages, unit }: TaskBrief) {
  const heading = pages > examples.length ? `Examples: ${examples.length} of ${counted(pages, unit)}` : 'Where';
  return table(
    [[heading, 'where'], ['What was found']],
    examples.map(({ url, title, evidence }) => [
      html`${address(facts, url)}${title && html`<p class="muted"><bdi>${spoken(facts, title, 90)}</bdi></p>`}`,
      firstLines(evidence, EVIDENCE_LINES).map((line) => html`<p>${spoken(facts, line)}</p>`),
    ]),
  );
}

function card(facts: Facts, task: TaskBrief, number: number) {
  const verdict = verdictOf(task);
  return html`<article class="task" id="task-${task.id}">
    <div class="words">
      <h2><span class="number">${number}.&nbsp;</span><span>${titleOf(facts, task)}</span></h2>
      <p class="labels">${badge(task.severity)} <b>${task.reach}</b> ${verdict && badge(task.state === 'fixed' ? 'good' : 'plain', verdict)}</p>
      <p>${spoken(facts, task.cause, 1_000, 100)}</p>
      <dl><div><dt>Why it matters</dt><dd>${task.why}</dd></div><div><dt>How to fix it</dt><dd>${task.fix}</dd></div></dl>
    </div>
    ${examplesOf(facts, task)}
  </article>`;
}

const forReview = ({ overview }: Facts) =>
  groupChecks(overview.checks).found.filter(({ severity }) => severity === 'info');

export const tasks: Section = {
  about: 'Every task in order, with why, how and where',
  applies: (facts) => facts.tasks.length + forReview(facts).length > 0,
  write(facts) {
    const review = forReview(facts);
    return html`
      ${
        facts.tasks.length === 0
          ? html`<p class="intro">The audit found nothing that needs fixing.</p>`
          : html`<p class="intro">Findings that share a cause are one task. The most serious come first, and among equals, those that weigh most on the site.
          ${facts.segment && `Reach and examples are those within “${facts.segment}”; a task’s title and description speak of the whole site.`}</p>
          <div class="glance">${table(
            [['', 'index'], ['Task'], ['Priority', 'level'], ['Reach', 'count'], ['Page', 'folio']],
            facts.tasks.map((task, at) => [
              at + 1,
              html`<a href="#task-${task.id}">${titleOf(facts, task)}</a>`,
              task.state === 'fixed' ? badge('good', 'Fixed') : badge(task.severity),
              task.reach,
              pageOf(`task-${task.id}`),
            ]),
          )}</div>`
      }
      ${facts.tasks.map((task, at) => card(facts, task, at + 1))}
      ${
        review.length > 0 &&
        html`<div class="review"><h2>Worth a look</h2><p class="intro">These are not faults, and do not affect the score. Each may be just as intended.</p>${table(
          [['Observation', 'name'], ['Why it may matter'], ['URLs', 'count']],
          review.map((check) => [html`<b>${check.title}</b>`, check.why, figure(affectedBy(check))]),
        )}</div>`
      }`;
  },
};
