import type { ReadJob } from './jobs.ts';
import { siteOf } from './references.ts';

/** How a staging site's pages are read as if they were live. */
export interface AsLive {
  blanket: string[];
  liveOrigin: string | null;
  stagingOrigin: string;
}

const patterns = new Map<string, RegExp>();

/** The production host where an address begins, in an attribute, a header, CSS or JSON, but not in running text. */
function patternFor(liveOrigin: string): RegExp {
  const host = RegExp.escape(siteOf(`${liveOrigin}/`));
  const source = String.raw`(["'=(<,]\s{0,4})(?:https?:)?\\?/\\?/(?:www\.)?${host}(?![\w.:@-])`;
  return patterns.getOrInsertComputed(source, () => new RegExp(source, 'gi'));
}

/** Done to the text, so that every fact, from the canonical to structured data, names the same host. */
export function onStaging(text: string, asLive: AsLive | undefined): string {
  return asLive?.liveOrigin ? text.replace(patternFor(asLive.liveOrigin), `$1${asLive.stagingOrigin}`) : text;
}

export function jobOnStaging(job: ReadJob): ReadJob {
  const { asLive, headers, rendering } = job;
  if (!asLive) return job;
  return {
    ...job,
    headers: { ...headers, link: headers.link?.map((line) => onStaging(line, asLive)) },
    rendering: rendering && { ...rendering, dom: onStaging(rendering.dom, asLive) },
  };
}
