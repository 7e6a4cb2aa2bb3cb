import { basename } from 'node:path';
import { MAX_LIST_BYTES } from '../../src-shared/defaults.ts';
import { REHEARSAL_EFFECTS, type RehearsalEffect, type TrafficImport } from '../../src-shared/jobs.ts';
import { Extractor } from '../../src-shared/settings.ts';
import { counted } from '../../src-shared/words.ts';
import { describeImport } from '../analysis/coverage.ts';
import { validated } from '../app/validated.ts';
import { exportRows } from '../export/export-rows.ts';
import { parseFile } from '../import/parse-file.ts';
import { extractAgain } from '../jobs/extract-again.ts';
import { pageSource } from '../jobs/page-source.ts';
import { REHEARSAL_COLUMNS, rehearse } from '../jobs/rehearsal.ts';
import { importTraffic, queueUnmet, removeTraffic, setTrafficWeights } from '../jobs/traffic.ts';
import { readInput } from '../store/files.ts';
import { resume } from './crawling.ts';
import { extractorsOf, type Flags } from './flags.ts';
import { printable, tallyLine } from './messages.ts';
import { withResults } from './reading.ts';
import { readRobotsFile } from './text-file.ts';

const EXAMPLES = 5;

const say = (...lines: string[]) => console.log(printable(lines.join('\n')));

interface TrafficFlags extends Flags {
  name?: string;
  weigh?: string;
  averageBy?: string;
  decimal?: 'point' | 'comma';
  remove?: string;
  fetch?: boolean;
}

function describeWeights(imported: TrafficImport): string[] {
  const hasRates = imported.columns.some(({ isAverage }) => isAverage);
  const averaging = `Where a page has several rows, its rates are averaged by “${imported.averageBy}” (--average-by).`;
  return [describeImport(imported), ...(hasRates ? [averaging] : [])];
}

export async function traffic(file: string, data: string | undefined, flags: TrafficFlags): Promise<void> {
  if (flags.remove) await removeTraffic(file, flags.remove);
  const weights = { weighs: flags.weigh, averageBy: flags.averageBy };
  if (data) {
    const parsed = await parseFile('traffic', await readInput(data, MAX_LIST_BYTES), {
      encoding: flags.encoding,
      decimalMark: flags.decimal && (flags.decimal === 'point' ? '.' : ','),
    });
    const { imported, remarks } = await importTraffic(file, parsed, { name: flags.name ?? basename(data), ...weights });
    say(
      ...describeWeights(imported),
      `New columns: ${imported.columns.map(({ name }) => name).join(', ')}.`,
      ...remarks,
    );
  } else if (flags.weigh || flags.averageBy) {
    say(...describeWeights(await setTrafficWeights(file, { name: flags.name, ...weights })));
  }
  if (flags.fetch && (await queueUnmet(file)) > 0) return resume(file, flags);
  const { checks } = await withResults(file, (results) => results.overview());
  for (const { id, title, outcome } of checks) {
    if (id.startsWith('traffic/') && outcome.kind === 'ran') say(tallyLine(outcome.affected, id, title, 22));
  }
}

export async function rehearsal(
  file: string,
  robots: string,
  { agent, out, encoding }: { agent: string; out?: string; encoding?: string },
): Promise<void> {
  const text = Buffer.from(await readRobotsFile(robots, encoding));
  const { rows, counts, warnings } = await withResults(file, ({ site }) => rehearse(site, text, agent));
  for (const [effect, label] of Object.entries(REHEARSAL_EFFECTS) as [RehearsalEffect, string][]) {
    const examples = effect === 'still-blocked' ? [] : rows.filter((row) => row.effect === effect).slice(0, EXAMPLES);
    say(
      `${label}: ${counted(counts[effect].pages, 'page')}, ${counted(counts[effect].resources, 'resource')}`,
      ...examples.map(({ url, rule }) => `  ${url}${rule ? `  ${rule}` : ''}`),
    );
  }
  if (warnings.length > 0) say('', ...warnings);
  if (!out) return;
  await exportRows({ name: 'rehearsal', columns: REHEARSAL_COLUMNS, batches: [rows] }, out, { audits: [file] });
  say(`Wrote ${counted(rows.length, 'row')} to ${out}`);
}

export async function source(file: string, url: string, { evidence }: { evidence?: boolean }): Promise<void> {
  const { html, marks } = await withResults(file, ({ site }) => pageSource(site, url));
  if (!evidence) return void process.stdout.write(process.stdout.isTTY ? printable(html.replaceAll('\r', '')) : html);
  let [line, at] = [1, 0];
  for (const { start, end, checks } of marks) {
    line += html.slice(at, start).split('\n').length - 1;
    at = start;
    say([line, checks.join(' '), html.slice(start, end).replace(/\s+/g, ' ').slice(0, 200)].join('\t'));
  }
}

export async function extract(file: string, flags: Flags & { remove?: string[] }): Promise<void> {
  const added = validated(() => Extractor.array().parse(extractorsOf(flags)));
  for (const { name, pages } of await extractAgain(file, added, flags.remove))
    say(`${name}: found on ${counted(pages, 'page')}`);
}
