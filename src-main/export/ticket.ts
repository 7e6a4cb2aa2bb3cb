import type { CheckInfo } from '../../src-shared/checks.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { capitalised, counted } from '../../src-shared/words.ts';
import type { Site } from '../analysis/site.ts';
import { briefTasks } from './task-briefs.ts';
import { day, firstLines, shortened, verdictOf } from './wording.ts';

const MAX_URLS = 20;
const MAX_LINES = 3;

/** Crawled text must not become a link, an image or a tag in a tracker. */
const prose = (text: string) => text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>&|~@$]/g, '\\$&');

function code(text: string): string {
  const fence = '`'.repeat(1 + Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)));
  const pad = fence.length > 1 ? ' ' : '';
  return fence + pad + text.replace(/\s+/g, ' ') + pad + fence;
}

const link = (url: string) => (/^https?:\/\/[^\s<>]+$/.test(url) ? `<${url}>` : code(url));

/** A task in Markdown, for an issue tracker. */
export async function ticketFor(site: Site, checks: CheckInfo[], id: string, segment?: string): Promise<string> {
  const [task] = await briefTasks(site, checks, { id, segment, examples: MAX_URLS });
  if (!task) throw new UserError(`This ${segment === undefined ? 'audit' : 'segment'} has no task ${id}.`);
  const verdict = verdictOf(task);
  const more = task.pages - task.examples.length;
  const blocks = [
    [`# ${prose(task.title)}`],
    [
      `- **Severity:** ${capitalised(task.severity)}`,
      `- **Reach:** ${task.reach}${segment === undefined ? '' : ` in the segment ${prose(segment)}`}`,
      `- **Found:** ${day(site.startedAt)}, on ${link(site.siteUrl)}`,
      ...(verdict ? [`- **State:** ${verdict}`] : []),
    ],
    [prose(task.cause)],
    ['## Why it matters'],
    [prose(task.why)],
    ['## How to fix it'],
    [prose(task.fix)],
    ['## Where'],
    [
      ...task.examples.flatMap(({ url, evidence }) => [
        `- ${link(url)}`,
        ...firstLines(
          evidence.map((line) => code(shortened(line, 300))),
          MAX_LINES,
        ).map((line) => `  - ${line}`),
      ]),
      ...(more > 0 ? [`- and ${counted(more, `more ${task.unit}`)}`] : []),
    ],
    [`Sitewalk task ${code(task.id)}: ${task.checks.split(' ').map(code).join(', ')}`],
  ];
  return `${blocks.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
