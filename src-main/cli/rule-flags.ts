import type { Command } from 'commander';
import { CATEGORIES, type Category, SEVERITIES, type Severity } from '../../src-shared/checks.ts';
import type { RulesInput } from '../../src-shared/rules.ts';
import { THRESHOLDS } from '../../src-shared/thresholds.ts';
import { each, numberFrom, oneOf, splitAt } from './parsers.ts';

export interface RuleFlags {
  rules?: string;
  skip?: Category[];
  severity?: [string, Severity][];
  threshold?: [string, number][];
  segment?: [string, string][];
}

const pairs = <Value>(form: string, parseName: (text: string) => string, parseValue: (text: string) => Value) =>
  each((text): [string, Value] => {
    const [name, value] = splitAt('=', text, form);
    return [parseName(name), parseValue(value)];
  });

export const addRuleFlags = (command: Command): Command =>
  command
    .optionsGroup('Judging (all but --rules repeatable):')
    .option('--rules <file>', 'start from the rules in this JSON file, or in this earlier audit')
    .option('--skip <category>', 'leave out a category of checks', each(oneOf('categories', CATEGORIES)))
    .option(
      '--severity <check=level>',
      'give a check another severity',
      pairs('check=level', String, oneOf('severities', SEVERITIES)),
    )
    .option(
      '--threshold <name=number>',
      'change a threshold, such as maxTitleLength=70',
      pairs('name=number', oneOf('thresholds', Object.keys(THRESHOLDS)), numberFrom(0, 1e9)),
    )
    .option(
      '--segment <name=pattern>',
      'name the URLs that match a regular expression',
      pairs('name=pattern', String, String),
    );

export function withRuleFlags(
  rules: RulesInput,
  { skip = [], severity = [], threshold = [], segment = [] }: RuleFlags,
): RulesInput {
  const segments = new Map([
    ...(rules.segments ?? []).map(({ name, pattern }) => [name, pattern] as const),
    ...segment,
  ]);
  return {
    ...rules,
    skipCategories: [...new Set([...(rules.skipCategories ?? []), ...skip])],
    severities: { ...rules.severities, ...Object.fromEntries(severity) },
    thresholds: { ...rules.thresholds, ...Object.fromEntries(threshold) },
    segments: [...segments].map(([name, pattern]) => ({ name, pattern })),
  };
}
