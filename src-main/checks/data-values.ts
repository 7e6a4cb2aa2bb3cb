import type { DataItem } from '../page/facts.ts';
import { type DataGraph, listOf, RATINGS } from './data-graph.ts';
import { membersOf, schemaType, withoutPrefix } from './schema-org.ts';

type Test = [isValid: (text: string) => boolean, expected: string];

const CURRENCIES = new Set(Intl.supportedValuesOf('currency'));
const DATE: Test = [
  (text) =>
    /^\d{4}(-\d\d(-\d\d([T ]\d\d:\d\d(:\d\d([.,]\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?)?)?$/.test(text) &&
    !Number.isNaN(Date.parse(text.slice(0, 10))),
  'an ISO 8601 date',
];
const PRICE: Test = [(text) => /^\d+(\.\d+)?$/.test(text), 'a plain decimal'];
const memberOf = (name: Parameters<typeof membersOf>[0]): Test => [
  (text) => membersOf(name).includes(withoutPrefix(text)) || text.includes('goodrelations'),
  `a member of ${name}`,
];

const TESTS = new Map<string, Test>([
  ...[
    'datePublished',
    'dateModified',
    'dateCreated',
    'datePosted',
    'uploadDate',
    'startDate',
    'endDate',
    'validThrough',
    'priceValidUntil',
  ].map((name) => [name, DATE] as const),
  ...['price', 'lowPrice', 'highPrice'].map((name) => [name, PRICE] as const),
  ['priceCurrency', [(text) => CURRENCIES.has(text) || /^(BTC|ETH)$/.test(text), 'an ISO 4217 currency']],
  ['availability', memberOf('ItemAvailability')],
  ['itemCondition', memberOf('OfferItemCondition')],
  ['eventStatus', memberOf('EventStatusType')],
  ['eventAttendanceMode', memberOf('EventAttendanceModeEnumeration')],
  ['dayOfWeek', memberOf('DayOfWeek')],
]);

// Each of these gives the evidence for one item.

export function invalidValues(item: DataItem): string[] {
  return Object.keys(item).flatMap((name) => {
    const test = TESTS.get(name);
    const texts = test ? listOf(item[name]).filter((value) => typeof value === 'string' && value !== '') : [];
    return texts
      .filter((text) => !test?.[0](String(text).trim()))
      .map((text) => `${name} “${text}” is not ${test?.[1]}`);
  });
}

const ownTypes = (item: DataItem) => listOf(item['@type']).map((type) => withoutPrefix(String(type)));

export const unknownTypes = (item: DataItem): string[] =>
  ownTypes(item)
    .filter((name) => /^[A-Za-z][^:/]*$/.test(name) && !schemaType(name))
    .map((name) => `${name} is no schema.org type`);

export function unknownProperties(item: DataItem, graph: DataGraph): string[] {
  const types = graph.typesOf(item).map(schemaType);
  // A role repeats whatever property holds it.
  if (types.length === 0 || types.some((type) => !type || type.lineage.has('Role'))) return [];
  const isUnknown = (name: string) =>
    /^[A-Za-z]\w*$/.test(name) && !/^(id|type)$/.test(name) && !types.some((type) => type?.properties.has(name));
  return Object.keys(item)
    .filter(isUnknown)
    .map((name) => `${graph.typesOf(item)[0]} has no property ${name}`);
}

export function ratingsOutOfRange(item: DataItem, graph: DataGraph): string[] {
  if (item.ratingValue === undefined) return [];
  const number = (name: string, fallback: number) =>
    Number(String(graph.values(item, name)[0] ?? fallback).replace(',', '.'));
  const [value, worst, best] = [number('ratingValue', Number.NaN), number('worstRating', 1), number('bestRating', 5)];
  return value < worst || value > best ? [`ratingValue ${value} is outside ${worst} to ${best}`] : [];
}

export function expiredDates(item: DataItem, graph: DataGraph, auditedAt: string): string[] {
  const name = item.priceValidUntil
    ? 'priceValidUntil'
    : item.validThrough && graph.is(item, 'JobPosting')
      ? 'validThrough'
      : null;
  const dates = name ? listOf(item[name]).map(String).filter(DATE[0]) : [];
  // A date lasts to its end, in any time zone.
  return dates
    .filter((date) => date.length >= 10 && Date.parse(date.slice(0, 10)) + 1.5 * 86_400_000 < Date.parse(auditedAt))
    .map((date) => `${name} was ${date}`);
}

export function retiredFeatures(item: DataItem, graph: DataGraph, pageUrl: string): string[] {
  const retired = ownTypes(item)
    .filter((name) => /^(FAQPage|HowTo|SearchAction)$/.test(name))
    .map((name) => `${name} brings no rich result any more`);
  const isOwn = () =>
    graph.values(item, 'url').every((url) => String(url).includes(new URL(pageUrl).hostname.replace(/^www\./, '')));
  const ratesItself = RATINGS.some((name) => item[name]) && graph.is(item, 'Organization') && isOwn();
  return ratesItself ? [...retired, `${graph.label(item)} rates itself, which Google does not show`] : retired;
}
