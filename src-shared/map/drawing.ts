import { figure } from '../words.ts';
import type { Swatch } from './palette.ts';

export const LAYOUTS = ['cluster', 'radial', 'tree'] as const;
export type Layout = (typeof LAYOUTS)[number];

export const STRUCTURES = ['crawl', 'directories'] as const;
export type Structure = (typeof STRUCTURES)[number];

export const COLOURINGS = ['depth', 'status', 'indexability', 'severity', 'segment', 'change'] as const;
export type Colouring = (typeof COLOURINGS)[number];

export const NodeKind = {
  page: 0,
  /** Holds the tree together and counts as no page: a directory, a URL list, or a start page outside the segment. */
  joint: 1,
  /** Siblings, with all that hangs from them. */
  group: 2,
  /** The middle of a long chain. Its end hangs from it. */
  chain: 3,
} as const;
export type NodeKind = (typeof NodeKind)[keyof typeof NodeKind];

export const isFold = (kind: NodeKind | undefined): boolean => kind === NodeKind.group || kind === NodeKind.chain;

export const EXCLUSIONS = {
  nonIndexable: 'Not indexable',
  unjudged: 'Could not be judged',
  orphans: 'Orphans',
  elsewhere: 'In other branches',
} as const;
export type Exclusion = keyof typeof EXCLUSIONS;

/** `drawn`, `folded` and all of `excluded` add up to `total`: the internal pages that were crawled. */
export interface Accounting {
  total: number;
  drawn: number;
  folded: number;
  excluded: Record<Exclusion, number>;
}

export interface LegendEntry {
  name: string;
  swatch: Swatch;
  /** Drawn or folded. */
  pages: number;
}

/** Positions and radii share one unit, and y grows downwards. */
export interface Geometry {
  x: number[];
  y: number[];
  radii: number[];
}

/** A map's nodes, in parallel arrays. Node 0 is the root, and a parent comes before its children. */
export interface Drawing extends Geometry {
  structure: Structure;
  layout: Layout;
  /** -1 for the root. */
  parents: number[];
  kinds: NodeKind[];
  /** A page's id in its audit, or the key that opens a fold. */
  keys: number[];
  /** The pages inside a fold; for any other node, those in its branch. */
  pages: number[];
  /** Nodes whose first link comes from a URL that is not on the map. */
  indirect: number[];
  /** Indexes into `legend`; -1 for a joint. */
  colours: number[];
  legend: LegendEntry[];
  /** Nodes and their names, those that matter most first. */
  labels: [node: number, text: string][];
  accounting: Accounting;
}

export const excludedIn = ({ excluded }: Accounting): number =>
  Object.values(excluded).reduce((sum, pages) => sum + pages, 0);

export const describeAccounting = (accounting: Accounting): string =>
  `${figure(accounting.drawn)} drawn + ${figure(accounting.folded)} folded + ${figure(excludedIn(accounting))} excluded = ${figure(accounting.total)} ${accounting.total === 1 ? 'page' : 'pages'} crawled`;

export const CAPTIONS: Record<Structure, string> = {
  crawl:
    'Each page hangs from the first link to it. This is the crawl’s path, not a sitemap, and the length of a line means nothing.',
  directories: 'Each page hangs from its directory, whatever links to it. The length of a line means nothing.',
};

/** From a node back to the root. */
export function pathTo(node: number, parents: number[]): number[] {
  const path = [];
  for (let step = node; step >= 0; step = parents[step] ?? -1) path.push(step);
  return path;
}

/** A node and all that hangs from it. */
export function branchOf(top: number, parents: number[]): number[] {
  const branch = new Set([top]);
  for (let node = top + 1; node < parents.length; node++) if (branch.has(parents[node] as number)) branch.add(node);
  return [...branch];
}
