import { z } from 'zod';
import type { Severity } from '../checks.ts';
import { COLOURINGS, type Drawing, LAYOUTS, STRUCTURES } from '../map/drawing.ts';
import { base64, type Delivery, one, text } from './fields.ts';

/** All that decides which nodes a map has, and where they lie. */
export const MapView = z.object({
  segment: text.optional(),
  structure: z.enum(STRUCTURES).default('crawl'),
  layout: z.enum(LAYOUTS).default('cluster'),
  detail: z.enum(['less', 'usual', 'all']).default('usual'),
  nonIndexable: z.boolean().default(false),
  /** The page or directory whose branch alone is drawn. */
  root: text.optional(),
  /** The keys of the folds that are open. */
  open: z.array(z.int()).max(1_000).default([]),
});
export type MapView = z.infer<typeof MapView>;

const oneMap = one.extend({ view: MapView.prefault({}) });

export const mapInputs = {
  /** `base` is the earlier audit, which colouring by change needs. */
  'map.read': oneMap.extend({ colouring: z.enum(COLOURINGS).default('depth'), base: z.uuid().optional() }),
  'map.mark': oneMap.extend({ search: z.string().max(2_000).optional(), task: text.optional() }),
  'map.trail': oneMap.extend({ url: text }),
  'map.card': one.extend({ page: z.int32() }),
  'map.live': one,
  'map.save': one.extend({ format: z.enum(['png', 'svg']), base64 }),
} as const;

/** A reason why the map is smaller than the site. Its evidence is one URL, or the URLs that meet `where`. */
export interface Obstacle {
  text: string;
  url?: string;
  where?: Record<string, string | number | boolean | null>;
  /** The pages are crawled, and showing non-indexable pages brings them back. */
  isHidden?: boolean;
}

export interface CrawlMap extends Drawing {
  /** The address of each node that is a directory. */
  directories: Record<number, string>;
  /** Whether the view's root was found, and is not the whole map's. */
  isBranch: boolean;
  obstacles: Obstacle[];
  /** Internal pages that the crawl met and did not request. They are no part of the total. */
  notCrawled: number;
}

export interface MapMarks {
  /** Marked pages, and the folds that hold any. */
  nodes: number[];
  /** Crawled pages, and those of them that are drawn or folded. */
  found: number;
  onMap: number;
  first: { url: string; title: string | null }[];
}

export interface MapTrail {
  /** The page, or its fold; -1 if it is not on the map. */
  node: number;
  /** From the start page; of a long path, both ends. Empty for an orphan. */
  steps: { url: string; depth: number }[];
}

export interface PageCard {
  url: string;
  title: string | null;
  depth: number | null;
  status: number | null;
  indexability: string | null;
  inlinks: number;
  linkScore: number | null;
  findings: number;
  worst: { title: string; severity: Severity }[];
}

export interface MapOutputs {
  'map.read': CrawlMap;
  'map.mark': MapMarks;
  'map.trail': MapTrail;
  'map.card': PageCard | null;
  /** Null unless the audit is crawling and has read a page. */
  'map.live': Drawing | null;
  'map.save': Delivery;
}
