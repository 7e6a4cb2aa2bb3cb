import type { DataValue } from '../page/facts.ts';
import { type DataGraph, isItem, listOf, RATINGS } from './data-graph.ts';
import { schemaType } from './schema-org.ts';

/** Google's required properties as of July 2026. A bar means any one; a dot, a property of the value. */
const REQUIRED: Record<string, string[]> = {
  Product: ['name', 'offers|review|aggregateRating'],
  Offer: ['price|priceSpecification.price'],
  AggregateOffer: ['lowPrice', 'priceCurrency'],
  Review: ['author', 'reviewRating.ratingValue', 'itemReviewed'],
  AggregateRating: ['ratingValue', 'ratingCount|reviewCount', 'itemReviewed'],
  BreadcrumbList: ['itemListElement'],
  ListItem: ['position', 'name|item.name', 'item'],
  // An online event has a URL for a location.
  Event: ['name', 'startDate', 'location.address|location.url'],
  Recipe: ['name', 'image'],
  JobPosting: ['title', 'description', 'datePosted', 'hiringOrganization', 'jobLocation|applicantLocationRequirements'],
  LocalBusiness: ['name', 'address'],
  VideoObject: ['name', 'thumbnailUrl', 'uploadDate'],
  SoftwareApplication: ['name', 'offers.price|offers.lowPrice', 'aggregateRating|review'],
  Dataset: ['name', 'description'],
  QAPage: ['mainEntity'],
  ProfilePage: ['mainEntity'],
};

/** A selection of those that Google recommends. */
const RECOMMENDED: Record<string, string[]> = {
  Product: ['image', 'brand', 'sku|gtin|gtin8|gtin12|gtin13|gtin14|mpn'],
  Offer: ['priceCurrency|priceSpecification.priceCurrency', 'availability'],
  Event: ['endDate', 'image', 'offers'],
  Recipe: ['recipeIngredient', 'recipeInstructions'],
  JobPosting: ['baseSalary'],
  LocalBusiness: ['telephone', 'geo'],
  VideoObject: ['description', 'contentUrl|embedUrl'],
  Article: ['headline', 'image', 'author', 'datePublished'],
  Organization: ['name', 'url', 'logo'],
};

/** Subtypes for which Google has other rules, or none. */
const NOT_AS: Record<string, string[]> = {
  Product: ['ProductGroup', 'Drug', 'Vehicle'],
  Offer: ['AggregateOffer'],
  Review: ['ClaimReview', 'MediaReview'],
  Event: ['PublicationEvent', 'DeliveryEvent', 'CourseInstance', 'EventSeries', 'UserInteraction'],
  SoftwareApplication: ['VideoGame'],
  Dataset: ['DataFeed'],
  Organization: ['LocalBusiness'],
  Article: ['SocialMediaPosting'],
};

/** Items that count only as part of another, by the property that holds them. */
const PARTS: Record<string, string[]> = { Product: ['offers'], BreadcrumbList: ['itemListElement'] };
const PART_TYPES = ['Offer', 'AggregateOffer', 'ListItem'];
const RULED_TYPES = Object.keys({ ...REQUIRED, ...RECOMMENDED });

const parsed = (rules: Record<string, string[]>) =>
  new Map(
    Object.entries(rules).map(([type, list]) => [
      type,
      list.map((rule) => ({
        rule,
        paths: rule.split('|').map((path) => path.split('.')),
        words: rule.split('|', 3).join(' or '),
      })),
    ]),
  );
const RULES = { required: parsed(REQUIRED), recommended: parsed(RECOMMENDED) };

const ruledByName = new Map<string, string[]>();

function ruledTypes(names: string[]): string[] {
  const [only = ''] = names;
  if (names.length > 1 || !schemaType(only)) return rulesOver(names);
  if (!ruledByName.has(only)) ruledByName.set(only, rulesOver(names));
  return ruledByName.get(only) as string[];
}

function rulesOver(names: string[]): string[] {
  const lineages = names.flatMap((name) => schemaType(name)?.lineage ?? []);
  // A blog post is a social media posting to schema.org, and an article to Google.
  const counts = (type: string, lineage: Set<string>) =>
    lineage.has(type) && (lineage.has('BlogPosting') || !NOT_AS[type]?.some((other) => lineage.has(other)));
  return RULED_TYPES.filter((type) => lineages.some((lineage) => counts(type, lineage)));
}

/** A line for each item that lacks what Google requires, or recommends, for its rich result. */
export function missingProperties(graph: DataGraph, level: 'required' | 'recommended'): string[] {
  const rules = RULES[level];
  const lines: string[] = [];
  const seen = new Set<DataValue>();
  const judge = (item: DataValue, excused: string[], isPart: boolean): void => {
    if (!isItem(item) || seen.has(item['@id'] ?? item)) return;
    const types = ruledTypes(graph.typesOf(item));
    if (!isPart && types.some((type) => PART_TYPES.includes(type))) return;
    seen.add(item['@id'] ?? item);
    for (const member of listOf(item['@graph'])) judge(member, [], false);
    if (graph.isOpaque(item)) return;
    const waived = graph.attached.has(item['@id'] ?? item)
      ? [...excused, 'itemReviewed', 'offers|review|aggregateRating']
      : excused;
    for (const type of types) {
      const missing = (rules.get(type) ?? []).filter(
        ({ rule, paths }) => !paths.some((path) => graph.has(item, path)) && !waived.includes(rule),
      );
      if (missing.length > 0) lines.push(`${graph.label(item)} lacks ${missing.map(({ words }) => words).join('; ')}`);
      for (const property of PARTS[type] ?? []) {
        const parts = graph.values(item, property);
        const position = (part: DataValue) => (isItem(part) ? Number(graph.values(part, 'position')[0]) || 0 : 0);
        const last = parts.reduce((best, part) => (position(part) >= position(best) ? part : best), null);
        for (const part of parts) judge(part, part === last ? ['item'] : [], true);
      }
    }
    for (const property of [...RATINGS, 'mainEntity'])
      for (const value of graph.values(item, property)) judge(value, [], false);
  };
  for (const item of graph.roots) judge(item, [], false);
  return lines;
}
