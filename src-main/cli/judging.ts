import type { Acceptance, Rules } from '../../src-shared/rules.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { counted } from '../../src-shared/words.ts';
import { checkRules, rejudge } from '../app/judge.ts';
import { notesIn } from '../store/audit-file.ts';
import { type Flags, pacingOf } from './flags.ts';
import { accessFor, startUrlOf } from './login.ts';
import { EXIT, printable } from './messages.ts';
import { withResults } from './reading.ts';
import { withRuleFlags } from './rule-flags.ts';
import { printSummary } from './summary.ts';
import { readTextFile } from './text-file.ts';

/** From a JSON file, or from an audit. */
export async function readRules(path: string, encoding?: string): Promise<Rules> {
  if (!/\.json$/i.test(path)) return (await notesIn(path)).rules;
  const text = await readTextFile(path, 50_000_000, encoding);
  try {
    return checkRules(JSON.parse(text));
  } catch (error) {
    throw new UserError(`${path} does not hold valid rules. ${messageOf(error).replace(/\.?$/, '.')}`);
  }
}

export async function printRules(file: string, encoding?: string): Promise<void> {
  console.log(JSON.stringify(await readRules(file, encoding), null, 2));
}

export async function judge(file: string, flags: Flags): Promise<void> {
  const base = flags.rules ? await readRules(flags.rules, flags.encoding) : null;
  await rejudge(file, (rules) => withRuleFlags(base ?? rules, flags));
  if (await printSummary(file, flags)) process.exitCode = EXIT.failOn;
}

export async function accept(file: string, given: Acceptance, isUndone: boolean): Promise<void> {
  await rejudge(file, (rules) => {
    const others = rules.accepted.filter(({ check, url }) => check !== given.check || url !== given.url);
    if (isUndone && others.length === rules.accepted.length)
      throw new UserError(`${given.check} was not accepted for ${given.url}.`);
    return { ...rules, accepted: isUndone ? others : [...others, given] };
  });
  const { total } = await withResults(file, (results) => results.rows({ table: 'accepted' }, 0, 1));
  console.log(
    `This audit now has ${counted(total, 'accepted finding')}. To carry them into the next: sitewalk audit --rules ${file}`,
  );
}

export async function verify(file: string, flags: Flags & { task: string; all?: boolean }): Promise<void> {
  const { verifyTask } = await import('../app/verify.ts');
  const { state, at, evidence } = await verifyTask({
    file,
    task: flags.task,
    all: flags.all,
    access: await accessFor(flags, () => startUrlOf(file)),
    pacing: pacingOf(flags),
  });
  console.log(printable([state, at, evidence].join('\t')));
}
