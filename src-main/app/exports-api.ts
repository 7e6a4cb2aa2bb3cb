import type { ExportProgress } from '../../src-shared/api/exports.ts';
import type { Delivery } from '../../src-shared/contract.ts';
import type { ReportOptions } from '../../src-shared/report.ts';
import { type NamedContent, save, saveFolder, writeContent } from '../export/destination.ts';
import { asCsvFiles, everyTable, exportView, saveWorkbook, type ViewOptions } from '../export/export-table.ts';
import { logoAddress } from '../export/report/logo.ts';
import { composeReport } from '../export/report/report.ts';
import { saveReport } from '../export/report/save-report.ts';
import { planSitemap } from '../export/sitemap.ts';
import { ticketFor } from '../export/ticket.ts';
import { openReportOptions } from './report-options.ts';
import { type ApiPart, fileNameFor, type Services } from './services.ts';

export async function exportsApi({ host, projects, judgements }: Services): Promise<ApiPart<'exports'>> {
  const { read, compare } = judgements;
  const remembered = await openReportOptions(host.dataDir, projects);
  const running = new Map<string, { progress: ExportProgress; cancel(): void }>();
  const nameOf = (id: string, ending: string) => fileNameFor(projects.audit(id), ending);

  async function asJob(
    ticket: string | undefined,
    work: (options: ViewOptions) => Promise<Delivery>,
  ): Promise<Delivery> {
    const controller = new AbortController();
    const progress = { done: 0, total: 0 };
    if (ticket) running.set(ticket, { progress, cancel: () => controller.abort() });
    try {
      return await work({
        signal: controller.signal,
        onTotal: (more) => (progress.total += more),
        onRows: (more) => (progress.done += more),
      });
    } catch (error) {
      if (controller.signal.aborted) return { kind: 'cancelled' };
      throw error;
    } finally {
      if (ticket) running.delete(ticket);
    }
  }

  type SaveFiles = (files: NamedContent[]) => Promise<void>;

  /** A browser can be handed only one file, so it gets the folder as a ZIP archive. */
  function deliverFolder(name: string, options: ViewOptions, fill: (saveFiles: SaveFiles) => Promise<void>) {
    if (host.local) return host.deliver(name, (path) => fill((files) => saveFolder(path, files, options)), 'folder');
    return host.deliver(`${name}.zip`, (path) =>
      fill((files) =>
        save(
          [
            {
              path,
              write: async (draft) => (await import('../export/zip.ts')).writeZip(draft, files, { zip64: true }),
            },
          ],
          options,
        ),
      ),
    );
  }

  async function reportOf({
    id,
    base,
    segment,
    options,
  }: {
    id: string;
    base?: string;
    segment?: string;
    options: ReportOptions;
  }) {
    const changes =
      base === undefined ? undefined : await compare(base, id, (comparison) => comparison.summary(segment));
    return read(id, (results) => composeReport(results, { segment, changes, options }));
  }

  return {
    'exports.table': ({ id, view, base, format, semicolons, ticket }) =>
      asJob(ticket, (job) =>
        host.deliver(nameOf(id, `-${view.where?.check ?? view.table}.${format}`), (path) => {
          const options = { ...job, semicolons };
          return view.table === 'changes'
            ? compare(base, id, ({ source }) => exportView(source, view, path, options))
            : read(id, ({ site }) => exportView(site, view, path, options));
        }),
      ),

    'exports.everything': ({ id, segment, format, semicolons, ticket }) =>
      asJob(ticket, (job) => {
        if (format === 'xlsx') {
          return host.deliver(nameOf(id, '.xlsx'), (path) =>
            read(id, async ({ site }) => saveWorkbook(path, await everyTable(site, segment, job), job)),
          );
        }
        return deliverFolder(nameOf(id, '-tables'), job, (saveFiles) =>
          read(id, async ({ site }) => saveFiles(asCsvFiles(await everyTable(site, segment, job), { semicolons }))),
        );
      }),

    'exports.sitemap': ({ id, segment, ticket }) =>
      asJob(ticket, (job) =>
        read(id, async ({ site }) => {
          const { isSplit, files, caveats } = await planSitemap(site, segment);
          const all = files('sitemap.xml');
          const delivery = isSplit
            ? await deliverFolder(nameOf(id, '-sitemap'), job, (saveFiles) => saveFiles(all))
            : await host.deliver('sitemap.xml', (path) =>
                save(
                  all.map(({ content }) => ({ path, write: (draft) => writeContent(draft, content) })),
                  job,
                ),
              );
          return { ...delivery, caveats };
        }),
      ),

    'exports.report': ({ format, ticket, ...request }) =>
      asJob(ticket, ({ signal }) =>
        host.deliver(nameOf(request.id, `-report.${format}`), async (path) =>
          saveReport(await (await reportOf(request)).document(), path, { signal, openPrinter: host.openPrinter }),
        ),
      ),

    'exports.progress': async ({ ticket }) => running.get(ticket)?.progress ?? null,
    'exports.cancel': async ({ ticket }) => running.get(ticket)?.cancel(),
    'exports.ticket': ({ id, task, segment }) =>
      read(id, ({ site, notes }) => ticketFor(site, notes.checks ?? [], task, segment)),
    'exports.preview': async (request) => (await reportOf(request)).preview,
    'exports.reportOptions': ({ id }) => remembered.read(id),
    'exports.saveReportOptions': ({ id, options }) => remembered.save(id, options),
    'exports.checkLogo': async ({ base64 }) => void logoAddress(base64, 'This file'),
  };
}
