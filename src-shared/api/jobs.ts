import { z } from 'zod';
import {
  type MigrationVerdict,
  type PageSource,
  REHEARSAL_EFFECTS,
  type RedirectProposal,
  type Rehearsal,
  type RehearsalEffect,
  type RehearsalRow,
  RULE_FORMATS,
  type TrafficImport,
} from '../jobs.ts';
import { type Access, Extractor, MAX_EXTRACTORS, type SettingsInput } from '../settings.ts';
import { TABLE_FORMATS } from './exports.ts';
import { base64, type Delivery, one, oneUrl, text, ticket } from './fields.ts';

/** A list on the screen ends here. Its export is whole. */
export const MAX_ROWS_SHOWN = 5_000;

/** `id` is the audit of the new site. A `liveSite` is stored there and applies to later calls; null removes it. */
const move = one.extend({ old: z.uuid(), liveSite: text.nullish() });
/** `encoding` is a WHATWG label, for a text file that is not Unicode. */
const upload = { base64, encoding: text.optional() };
const trafficWeights = one.extend({ name: text.max(200), weighs: text.optional(), averageBy: text.optional() });
const rehearsal = one.extend({ robots: z.string().max(1_000_000) });

/** Migrations, traffic data, rehearsals and stored pages. */
export const jobsInputs = {
  'jobs.state': one,
  'jobs.importTraffic': trafficWeights.extend({
    ...upload,
    decimalMark: z.enum(['.', ',']).optional(),
  }),
  'jobs.setTrafficWeights': trafficWeights,
  'jobs.removeTraffic': one.extend({ name: text }),
  /** Leaves the audit paused, so that resuming it fetches the URLs. */
  'jobs.queueUnmet': one,
  'jobs.planMigration': z.object({ ...upload, site: text.optional() }),
  'jobs.redirects': move.extend({ show: z.enum(['open', 'settled']), search: z.string().max(2_000).optional() }),
  /** A null target takes a redirect out of the map. `reverted` lists old URLs that return to the proposal. */
  'jobs.correct': move.extend({
    corrections: z.array(z.object({ from: text, to: text.nullable() })).max(MAX_ROWS_SHOWN),
    reverted: z.array(text).max(MAX_ROWS_SHOWN).default([]),
  }),
  'jobs.saveRedirects': move.extend({ format: z.enum([...TABLE_FORMATS, ...RULE_FORMATS]) }),
  'jobs.rehearse': rehearsal.extend({ effect: z.enum(Object.keys(REHEARSAL_EFFECTS) as RehearsalEffect[]) }),
  'jobs.saveRehearsal': rehearsal.extend({ format: z.enum(TABLE_FORMATS) }),
  'jobs.source': oneUrl,
  'jobs.extract': one.extend({
    add: z.array(Extractor).max(MAX_EXTRACTORS),
    remove: z.array(text).max(MAX_EXTRACTORS),
  }),
  'jobs.signIn': z.object({ address: text, ticket }),
  'jobs.finishSignIn': z.object({ ticket }),
} as const;

export interface JobsState {
  traffic: TrafficImport[];
  /** URLs with traffic that the crawl did not meet, and could fetch. */
  unmet: number;
  /** Null unless the audit is a migration test. */
  verdicts: { verdict: MigrationVerdict; count: number }[] | null;
}

export interface JobsOutputs {
  'jobs.state': JobsState;
  'jobs.importTraffic': { imported: TrafficImport; remarks: string[] };
  'jobs.setTrafficWeights': TrafficImport;
  'jobs.planMigration': SettingsInput;
  /** `open` rows have no target, and `total` counts those that match the search. */
  'jobs.redirects': RedirectProposal & { total: number; open: number; settled: number };
  'jobs.saveRedirects': Delivery & { remarks: string[] };
  'jobs.rehearse': Rehearsal & { rows: RehearsalRow[] };
  'jobs.saveRehearsal': Delivery;
  'jobs.source': PageSource;
  'jobs.extract': { name: string; pages: number }[];
  'jobs.signIn': Pick<Access, 'cookies' | 'cookieAttributes'>;
}
