import type { DataItem } from '../page/facts.ts';
import { Kind } from '../page/references.ts';
import { type Check, marked, type Page, quote, when } from './check.ts';
import { resources } from './conditions.ts';
import { DataGraph, isItem, listOf } from './data-graph.ts';
import {
  expiredDates,
  invalidValues,
  ratingsOutOfRange,
  retiredFeatures,
  unknownProperties,
  unknownTypes,
} from './data-values.ts';
import { declaredWhere } from './queries.ts';
import { missingProperties } from './rich-results.ts';

function framingFaults(item: DataItem): string[] {
  const properties = (node: DataItem) => Object.keys(node).filter((name) => name[0] !== '@');
  const members = listOf(item['@graph']).filter(isItem);
  if (item['@inline'] || Object.keys(item).length === 0) return [];
  const hasContext = item['@context'] || (members.length > 0 && members.every((member) => member['@context']));
  const untyped = [item, ...members].filter(
    // A context may give @type and @id shorter names.
    (node) => !node['@graph'] && !(node['@type'] ?? node['@id'] ?? node.type ?? node.id) && properties(node).length > 0,
  );
  return [
    ...when(!hasContext, `${item['@type'] ?? 'An item'} has no @context`),
    ...untyped.map((node) => `The item with ${properties(node).slice(0, 3).join(', ')} has no @type`),
  ];
}

/** Other vocabularies have their own names and rules. */
const inItems =
  (find: (item: DataItem, graph: DataGraph) => string[]) =>
  ({ structuredData }: Page) => {
    const graph = DataGraph.of(structuredData);
    return graph.all.flatMap(({ item, isPlain }) => (isPlain ? find(item, graph) : []));
  };

export const structuredDataChecks: Check[] = [
  {
    id: 'structured-data/invalid-json',
    severity: 'high',
    title: 'JSON-LD cannot be parsed',
    why: 'Search engines discard the whole block, and with it any rich result.',
    fix: 'Produce the block with a JSON encoder. Trailing commas and unescaped quotes are the usual causes.',
    find: ({ jsonLdErrors }) => jsonLdErrors,
  },
  {
    id: 'structured-data/no-context',
    severity: 'high',
    title: 'JSON-LD has no context or type',
    why: 'Without them the data has no meaning to a search engine.',
    fix: 'Add "@context": "https://schema.org" and a "@type".',
    find: ({ structuredData }) => structuredData.flatMap(framingFaults),
  },
  {
    id: 'structured-data/missing-required',
    severity: 'high',
    title: 'Structured data lacks a required property',
    why: 'Google shows no rich result for an incomplete item.',
    fix: 'Add the missing property, or remove the item if the page has no such data.',
    find: ({ structuredData }) => missingProperties(DataGraph.of(structuredData), 'required'),
  },
  {
    id: 'structured-data/unknown-type',
    severity: 'medium',
    title: 'Structured data uses an unknown type',
    why: 'Search engines ignore the item. Type names are case-sensitive.',
    fix: 'Use the name exactly as schema.org spells it.',
    recurs: true,
    find: inItems(unknownTypes),
  },
  {
    id: 'structured-data/unknown-property',
    severity: 'low',
    title: 'Structured data uses an unknown property',
    why: 'Search engines ignore its value.',
    fix: 'Correct the name, or move it to an item of a type that has it.',
    recurs: true,
    find: inItems(unknownProperties),
  },
  {
    id: 'structured-data/missing-recommended',
    severity: 'info',
    title: 'Structured data lacks a recommended property',
    why: 'The rich result can appear, but shows less than it could.',
    fix: 'Add the property where the page has that data.',
    find: ({ structuredData }) => missingProperties(DataGraph.of(structuredData), 'recommended'),
  },
  {
    id: 'structured-data/invalid-value',
    severity: 'medium',
    title: 'Structured data has a value in the wrong form',
    why: 'Search engines drop the property, and may drop the rich result with it.',
    fix: 'Write dates as 2027-01-31, prices as 19.99 and currencies as EUR.',
    find: inItems(invalidValues),
  },
  {
    id: 'structured-data/rating-out-of-range',
    severity: 'medium',
    title: 'Rating is outside its scale',
    why: 'Google shows no stars for it.',
    fix: 'Give bestRating and worstRating if the scale is not 1 to 5, and leave the rating out until there is one.',
    find: inItems(ratingsOutOfRange),
  },
  {
    id: 'structured-data/repeated-key',
    severity: 'medium',
    title: 'JSON-LD has the same key twice',
    why: 'Only the last value counts, and Google may reject the block.',
    fix: 'Put several values in an array.',
    find: marked('repeatedKeys', quote),
  },
  {
    id: 'structured-data/expired',
    severity: 'medium',
    title: 'Offer or job has expired',
    why: 'Google stops showing its price or listing.',
    fix: 'Move the date forward, or remove what is no longer offered.',
    find: (page, { startedAt }) => inItems((item, graph) => expiredDates(item, graph, startedAt))(page),
  },
  {
    id: 'structured-data/broken-url',
    severity: 'medium',
    title: 'Structured data names a broken or blocked URL',
    why: 'Google needs to fetch the image or page for the rich result.',
    fix: 'Correct the address, or allow it in robots.txt.',
    needs: [resources],
    sql: [Kind.dataImage, Kind.breadcrumb]
      .map((kind) =>
        declaredWhere(
          kind,
          'page.is_indexable AND (target.ends_broken OR target.blocked)',
          `target.url || ': ' || coalesce(target.outcome, 'blocked by robots.txt')`,
        ),
      )
      .join(' UNION ALL '),
  },
  {
    id: 'structured-data/no-rich-result',
    severity: 'info',
    title: 'Structured data brings no rich result',
    why: 'Google has retired this feature, or does not grant it here. The markup does no harm.',
    fix: 'Spend no further effort on it.',
    find: (page) => inItems((item, graph) => retiredFeatures(item, graph, page.url))(page),
  },
];
