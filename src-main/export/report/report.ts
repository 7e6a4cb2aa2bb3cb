import { domainToUnicode } from 'node:url';
import type { Overview } from '../../../src-shared/audit.ts';
import { REPORT_SECTIONS, type ReportOptions, SECTION_NAMES, type SectionName } from '../../../src-shared/report.ts';
import type { Site } from '../../analysis/site.ts';
import { briefTasks } from '../task-briefs.ts';
import { accepted, coverage, passed } from './appendices.ts';
import { changes } from './changes.ts';
import { charts } from './charts.ts';
import type { Changes, Facts, Section } from './facts.ts';
import { contents, cover } from './front.ts';
import { Html, html } from './html.ts';
import { migration, traffic } from './jobs.ts';
import { map } from './map.ts';
import { notes } from './notes.ts';
import { documentStyleOf, styleOf } from './style.ts';
import { summary } from './summary.ts';
import { EXAMPLES, tasks } from './tasks.ts';

const SECTIONS: Record<SectionName, Section> = {
  summary,
  notes,
  changes,
  migration,
  traffic,
  tasks,
  charts,
  map,
  passed,
  accepted,
  coverage,
};

/** A second line of defence, should crawled text ever become markup. */
const POLICY =
  "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export interface ReportRequest {
  segment?: string;
  changes?: Changes;
  options: ReportOptions;
}

export interface Audit {
  site: Site;
  overview(segment?: string): Promise<Overview>;
}

export async function composeReport(audit: Audit, { segment, changes, options }: ReportRequest) {
  const { site } = audit;
  const overview = await audit.overview(segment);
  const { hostname, port } = new URL(site.siteUrl);
  const facts: Facts = {
    site,
    siteName: site.isSample ? 'Sample shop' : domainToUnicode(hostname) + (port && `:${port}`),
    segment,
    overview,
    tasks: await briefTasks(site, overview.checks, { segment, examples: EXAMPLES }),
    changes,
    options,
  };
  const offered: SectionName[] = [];
  for (const name of SECTION_NAMES) if ((await SECTIONS[name].applies?.(facts)) ?? true) offered.push(name);
  const chosen = offered.filter((name) => !options.omitted.includes(name));
  const written = await Promise.all(
    chosen.map(
      async (name) =>
        html`<section class="sheet" id="${name}"><h1>${REPORT_SECTIONS[name]}</h1>${await SECTIONS[name].write(facts)}</section>`,
    ),
  );
  const body = html`<div class="report">${cover(facts)}${contents(
    facts,
    chosen.map((name) => [name, SECTIONS[name]]),
  )}${written}</div>`;
  const css = await styleOf(facts);

  return {
    preview: { body: body.markup, css, offered },
    /** One file that needs no other. */
    document: async () =>
      html`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=820">
<title>Website audit of ${facts.siteName}</title>
<style>${new Html(`${await documentStyleOf(facts)}\n${css}`)}</style>
</head><body>${body}</body></html>
`.markup,
  };
}
