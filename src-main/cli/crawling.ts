import { MAX_LIST_BYTES } from '../../src-shared/defaults.ts';
import type { SettingsInput } from '../../src-shared/settings.ts';
import { type AuditRun, resumeAudit, startAudit } from '../app/audit-run.ts';
import { parseAddress } from '../crawl/address.ts';
import { parseFile } from '../import/parse-file.ts';
import { checkNewAudit } from '../store/audit-file.ts';
import { readInput } from '../store/files.ts';
import { type Flags, pacingOf, settingsOf } from './flags.ts';
import { readRules } from './judging.ts';
import { accessFor, startUrlOf } from './login.ts';
import { EXIT, SIGNALS, withRemedy } from './messages.ts';
import { showProgress } from './progress-bar.ts';
import { withResults } from './reading.ts';
import { withRuleFlags } from './rule-flags.ts';
import { printSummary } from './summary.ts';
import { readRobotsFile } from './text-file.ts';

function defaultFile(name: string): string {
  // Swedish dates are ISO dates, in local time.
  const stamp = new Date().toLocaleString('sv').replace(' ', '-').replaceAll(':', '');
  return `${name.replace(/[^\w.-]/g, '')}-${stamp}.sitewalk`;
}

const rulesOf = async (flags: Flags) =>
  withRuleFlags(flags.rules ? await readRules(flags.rules, flags.encoding) : {}, flags);

async function follow(file: string, flags: Flags, begin: (signal: AbortSignal) => Promise<AuditRun>): Promise<void> {
  const interruption = new AbortController();
  const interrupt = () => {
    if (interruption.signal.aborted) process.exit(EXIT.interrupted);
    interruption.abort();
  };
  for (const signal of SIGNALS) process.on(signal, interrupt);
  const run = await begin(interruption.signal).catch((error: unknown) => {
    if (!interruption.signal.aborted) throw error;
    process.exit(EXIT.interrupted);
  });
  if (interruption.signal.aborted) run.pause();
  interruption.signal.addEventListener('abort', run.pause);
  const ending = await run.done.finally(showProgress(run.progress));
  if (ending.kind === 'blocked') {
    const { advice, settings } = await withResults(file, (results) => results.overview());
    // The status of each listed URL is a result, even if none works.
    if (settings.source === 'list') await printSummary(file, flags);
    const sentence = withRemedy(ending);
    const stagingHint = advice?.remedy?.kind === 'as-live' ? ', or for a staging site add --as-live' : '';
    console.error(`${sentence.replace(/\.$/, '')}${stagingHint}. The audit is kept in ${file}.`);
    process.exitCode = EXIT.failed;
    return;
  }

  const isFailing = await printSummary(file, flags);
  if (ending.kind === 'safeguard') console.error(`Paused by the safeguard. ${withRemedy(ending)}`);
  if (ending.kind !== 'finished')
    console.error(`To go on: sitewalk resume ${/^[\w./-]+$/.test(file) ? file : JSON.stringify(file)}`);
  if (ending.kind === 'safeguard') process.exitCode = EXIT.safeguard;
  else if (ending.kind === 'paused') process.exitCode = EXIT.interrupted;
  else if (isFailing) process.exitCode = EXIT.failOn;
  else if (ending.kind !== 'finished' && (await withResults(file, async ({ site }) => site.health === null))) {
    console.error('The crawl ended before any page could be read.');
    process.exitCode = EXIT.failed;
  }
}

export async function auditWith(urls: SettingsInput, flags: Flags): Promise<void> {
  const first = urls.list?.[0] ?? urls.address ?? '';
  const file = flags.out ?? defaultFile(new URL(parseAddress(first).candidates[0]).hostname);
  const liveRobots = flags.liveRobots && (await readRobotsFile(flags.liveRobots, flags.encoding));
  const settings = { ...settingsOf(flags), liveRobots, ...urls };
  const rules = await rulesOf(flags);
  // A mistake in the path must not cost a login.
  await checkNewAudit(file, flags.force ?? false);
  const access = await accessFor(flags, async () => first);
  await follow(file, flags, (signal) => startAudit({ file, settings, rules, access, overwrite: flags.force, signal }));
}

export async function audit(address: string, flags: Flags): Promise<void> {
  const list = flags.list
    ? await parseFile('urlList', await readInput(flags.list, MAX_LIST_BYTES), { encoding: flags.encoding })
    : [];
  await auditWith({ address, list }, flags);
}

export async function demo(flags: Flags): Promise<void> {
  const file = flags.out ?? defaultFile('demo');
  const { startDemo } = await import('../app/demo.ts');
  const rules = await rulesOf(flags);
  await follow(file, flags, () => startDemo({ file, rules, overwrite: flags.force }));
}

export async function resume(file: string, flags: Flags): Promise<void> {
  const access = await accessFor(flags, () => startUrlOf(file));
  await follow(file, flags, () => resumeAudit({ file, pacing: pacingOf(flags), access }));
}
