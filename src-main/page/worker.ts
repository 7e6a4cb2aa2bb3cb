import { parentPort, workerData } from 'node:worker_threads';
import type { Settings } from '../../src-shared/settings.ts';
import type { SharedIds } from './id-table.ts';
import { JobReader, type ReadJob } from './jobs.ts';
import { readSitemap } from './read-sitemap.ts';
import { unpackHtml } from './stored-html.ts';

export type WorkerSettings = Pick<Settings, 'extractors' | 'storeHtml'>;
export type WorkerJob = ReadJob | { type: 'sitemap'; body: Uint8Array } | { type: 'stored'; pages: Uint8Array[] };

/** Sent before a job whenever the tables have grown. It gets no answer. */
export type TablesMessage = { type: 'tables'; urls: SharedIds; texts: SharedIds };

async function listen({ extractors, storeHtml }: WorkerSettings): Promise<void> {
  const extract = extractors.length > 0 ? (await import('./custom.ts')).compileExtractors(extractors) : null;
  const reader = new JobReader(extract, storeHtml);
  function answer(job: WorkerJob) {
    if (job.type === 'sitemap') return readSitemap(job.body);
    if (job.type === 'stored') return job.pages.map((page) => extract?.(unpackHtml(page)) ?? []);
    return reader.read(job);
  }
  // Answers go back in the order of the jobs, which is all the pool relies on.
  parentPort?.on('message', (job: WorkerJob | TablesMessage) => {
    if (job.type === 'tables') [reader.urls.shared, reader.texts.shared] = [job.urls, job.texts];
    else parentPort?.postMessage(answer(job));
  });
}

void listen(workerData);
