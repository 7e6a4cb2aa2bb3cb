import { Rules, type RulesInput } from '../../src-shared/rules.ts';
import { THRESHOLDS, type ThresholdName } from '../../src-shared/thresholds.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { analyse } from '../analysis/analyse.ts';
import { catalogue } from '../checks/catalogue.ts';
import { compilePatterns } from '../crawl/scope.ts';
import { editAudit } from '../store/audit-file.ts';
import { writeNotes } from '../store/notes.ts';
import { validated } from './validated.ts';

/** Fills in the defaults, and refuses what would silently have no effect. */
export function checkRules(given: RulesInput): Rules {
  const rules = validated(() => Rules.parse(given));
  const ids = catalogue().map(({ id }) => id as string);
  const isKnown = (name: string) => name.startsWith('accessibility/') || ids.includes(name);
  const isPrefix = (name: string) => name.endsWith('*') && ids.some((id) => id.startsWith(name.slice(0, -1)));
  const unknown =
    Object.keys(rules.severities).find((name) => !isKnown(name)) ??
    rules.accepted.find(({ check }) => !isKnown(check) && !isPrefix(check))?.check;
  if (unknown) throw new UserError(`There is no check ${unknown}.`);
  const stray = rules.accepted.find(({ url }) => !/^(https?:\/\/|[/*])/.test(url));
  if (stray)
    throw new UserError(`“${stray.url}” matches no URL; give a full URL, a path that starts with /, or * for all.`);
  for (const [name, value] of Object.entries(rules.thresholds)) {
    const { min = 0, max = 1e9, label } = THRESHOLDS[name as ThresholdName];
    if (value < min || value > max)
      throw new UserError(`“${label}” (${name}) must be ${value < min ? `at least ${min}` : `at most ${max}`}.`);
  }
  compilePatterns(rules.segments.map(({ pattern }) => pattern));
  const twice = rules.segments.find(
    ({ name }, index) => rules.segments.findIndex((other) => other.name === name) < index,
  );
  if (twice) throw new UserError(`Two segments are called “${twice.name}”.`);
  return rules;
}

/** Judges a closed audit again by other rules, with no request to the site. `change` gets the rules that it has. */
export const rejudge = (path: string, change: RulesInput | ((rules: Rules) => RulesInput)): Promise<void> =>
  editAudit(path, async (file) => {
    const { db, notes } = file;
    notes.rules = checkRules(typeof change === 'function' ? change(notes.rules) : change);
    await db.transaction(() => writeNotes(db, { rules: notes.rules, checks: undefined }));
    await analyse(file, { keepsReport: notes.checks !== undefined });
  });
