import { compile, selectAll } from 'css-select';
import { getAttributeValue, textContent } from 'domutils';
import { parseDocument } from 'htmlparser2';
import { RE2JS } from 're2js';
import type { Extractor } from '../../src-shared/settings.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { clip } from './metadata.ts';

// Loaded only by an audit that has extractors.

export type Extracted = (string | number | null)[];

type Document = ReturnType<typeof parseDocument>;
type Element = Parameters<typeof getAttributeValue>[0];
type Find = (html: string, document: () => Document) => Extracted[number];

const MAX_MATCHES = 20;

const joined = (matches: string[]) => clip(matches.map(clip).filter(Boolean).join(' | ')) || null;

const FINDERS: Record<Extractor['kind'], (expression: string) => Find> = {
  css(expression) {
    const [, selector = expression, attribute] = /^(.*\S)\s*@([\w:-]+)$/s.exec(expression) ?? [];
    const query = compile<Document['children'][number], Element>(selector);
    return (_, document) => {
      const elements = selectAll<Document['children'][number], Element>(query, document().children).slice(
        0,
        MAX_MATCHES,
      );
      return joined(
        elements.map((element) =>
          attribute ? (getAttributeValue(element, attribute.toLowerCase()) ?? '') : textContent(element),
        ),
      );
    };
  },
  regex(expression) {
    const pattern = RE2JS.compile(expression);
    return (html) => {
      const matcher = pattern.matcher(html);
      const matches: string[] = [];
      while (matches.length < MAX_MATCHES && matcher.find())
        matches.push(matcher.group(Math.min(1, pattern.groupCount())) ?? '');
      return joined(matches);
    };
  },
  search: (expression) => (html) => html.toLowerCase().split(expression.toLowerCase()).length - 1,
};

/** Throws a UserError for an expression that cannot be used. */
export function compileExtractors(extractors: Extractor[]): (html: string) => Extracted {
  const finders = extractors.map(({ name, kind, expression }) => {
    try {
      return FINDERS[kind](expression);
    } catch (error) {
      throw new UserError(
        `The ${kind === 'css' ? 'selector' : 'regular expression'} of “${name}” is not valid: ${messageOf(error)}.`,
      );
    }
  });
  return (html) => {
    let document: Document | undefined;
    return finders.map((find) => find(html, () => (document ??= parseDocument(html))));
  };
}
