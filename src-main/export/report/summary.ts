import { groupChecks, healthTone } from '../../../src-shared/outcomes.ts';
import { counted } from '../../../src-shared/words.ts';
import { gapIn } from '../../analysis/site.ts';
import { day } from '../wording.ts';
import { changesInBrief } from './changes.ts';
import type { Facts, Section } from './facts.ts';
import { html } from './html.ts';
import { badge, figures, listed, pageOf, titleOf } from './parts.ts';

const FIRST = 5;
const NUMBERS = ['', 'one', 'two', 'three', 'four', 'five'];

const CONDITIONS = {
  good: 'in good technical health',
  warn: 'in fair technical health',
  bad: 'in poor technical health',
};

function ring(health: number | null) {
  const circle = html`cx="50" cy="50" r="45"`;
  return html`<div class="score ${healthTone(health)}">
    <svg viewBox="0 0 100 100" aria-hidden="true"><circle ${circle}/>${Boolean(health) && html`<circle ${circle} pathLength="100" stroke-dasharray="${health} 100" transform="rotate(-90 50 50)"/>`}</svg>
    <p><strong>${health ?? '–'}</strong> ${health === null ? 'no score' : 'out of 100'}</p>
  </div>`;
}

function verdict({ overview: { health }, segment, tasks }: Facts, isWhole: boolean): string {
  const tone = healthTone(health);
  if (tone === 'plain') return 'No page could be examined, so there is no score.';
  const subject = !isWhole ? 'The pages examined are' : segment ? 'This part of the site is' : 'The site is';
  const critical = tasks.filter(({ severity, state }) => severity === 'critical' && state !== 'fixed').length;
  if (critical === 0) return `${subject} ${CONDITIONS[tone]}.`;
  const urgent = `${NUMBERS[critical] ?? critical} critical ${critical === 1 ? 'problem needs' : 'problems need'} attention now`;
  return `${subject} ${CONDITIONS[tone]}${tone === 'good' ? ' overall, but' : ', and'} ${urgent}.`;
}

function findings({ overview, site, tasks }: Facts): string {
  const examined = `The audit examined ${counted(overview.totals.pages, 'page')} on ${day(site.startedAt)}`;
  if (overview.health === null)
    return 'message' in overview.ending ? overview.ending.message : (overview.advice?.message ?? '');
  if (tasks.length === 0) return `${examined}, and found nothing to fix.`;
  const levels = Object.entries(overview.tasks).flatMap(([severity, count]) =>
    count > 0 ? `${count} ${severity}` : [],
  );
  const fixed = tasks.filter(({ state }) => state === 'fixed').length;
  const since = fixed > 0 ? ` Of these, ${fixed} ${fixed === 1 ? 'has' : 'have'} since been fixed.` : '';
  return `${examined}. What it found comes down to ${counted(tasks.length, 'task')} (${listed(levels)} priority).${since}`;
}

export const summary: Section = {
  about: 'The score, and what to fix first',
  async write(facts) {
    const { overview, site, tasks, changes, options } = facts;
    const gap = await gapIn(site);
    const first = tasks.filter(({ state }) => state !== 'fixed').slice(0, FIRST);
    const { passed, notRun } = groupChecks(overview.checks);
    const { pages, indexable } = overview.totals;
    return html`
      <div class="verdict">
        ${ring(overview.health)}
        <div>
          <p class="lead">${verdict(facts, gap === null)}</p>
          <p>${findings(facts)} ${gap && overview.health !== null && `The audit may not cover the whole site, since ${gap}.`}</p>
          ${overview.health !== null && html`<p class="footnote">The score shows how well visitors and search engines can reach and read the pages.</p>`}
        </div>
      </div>
      ${
        overview.health !== null &&
        figures([
          [pages, pages === 1 ? 'page examined' : 'pages examined'],
          [indexable, 'can appear in search'],
          [tasks.length, tasks.length === 1 ? 'task' : 'tasks'],
          [passed.length, `of ${overview.checks.length - notRun.length} checks passed`],
        ])
      }
      ${
        first.length > 0 &&
        html`<h2>${first.length === 1 ? 'The one thing to fix' : `The ${NUMBERS[first.length]} things to fix first`}</h2>
        <ol class="first">${first.map(
          (task, at) => html`<li>
            <span class="number">${at + 1}.</span>
            <div><p class="title">${titleOf(facts, task)}</p><p class="muted">${task.why} ${!options.omitted.includes('tasks') && pageOf(`task-${task.id}`)}</p></div>
            <div class="aside">${badge(task.severity)}<p class="muted">${task.reach}</p></div>
          </li>`,
        )}</ol>`
      }
      ${changes && html`<div class="panel"><h2>Since the last audit</h2><p>${changesInBrief(changes)}</p></div>`}`;
  },
};
