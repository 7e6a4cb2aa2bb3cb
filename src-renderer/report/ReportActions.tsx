import { FileCode, FileText } from 'lucide-react';
import type { Input } from '../../src-shared/contract.ts';
import { call, isDesktop } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { ExportMenu, UnlessExporting } from '../export/ExportMenu.tsx';
import { runExport } from '../export/exporting.ts';
import { ProblemNotice } from '../remedies/ProblemNotice.tsx';
import { toast } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { MenuHeading, MenuItem, MenuSeparator } from '../ui/Menu.tsx';

export function ReportActions({ request }: { request: Input<'exports.preview'> }) {
  const { id, segment } = request;
  const [report, data] = [`${id} report`, `${id} data`];
  const saving = useAction((format: 'pdf' | 'html') =>
    runExport(report, (job) => call('exports.report', { ...request, format, ...job })),
  );
  const everything = (format: 'csv' | 'xlsx') =>
    runExport(data, (job) => call('exports.everything', { id, segment, format, ...job }));

  async function sitemap(): Promise<void> {
    const { kind, caveats } = await runExport(data, (job) => call('exports.sitemap', { id, segment, ...job }));
    if (kind !== 'cancelled' && caveats?.length)
      toast('bad', `Check the sitemap before you publish it. ${caveats.join(' ')}`);
  }

  return (
    <>
      <div className="toolbar">
        <output className="muted">
          Preview{segment && ` of the segment “${segment}”`}. The PDF adds page numbers.
        </output>
        <ExportMenu place={data} label="Export data">
          <MenuHeading>Every table</MenuHeading>
          <MenuItem onSelect={() => everything('xlsx')}>One Excel workbook</MenuItem>
          <MenuItem onSelect={() => everything('csv')}>
            {isDesktop ? 'A folder of CSV files' : 'CSV files, zipped'}
          </MenuItem>
          <MenuSeparator />
          <MenuItem onSelect={sitemap}>XML sitemap</MenuItem>
        </ExportMenu>
        <UnlessExporting place={report}>
          <Button icon={FileCode} onClick={() => saving.run('html')}>
            Save HTML
          </Button>
          <Button kind="primary" icon={FileText} onClick={() => saving.run('pdf')}>
            Save PDF
          </Button>
        </UnlessExporting>
      </div>
      {saving.problem && <ProblemNotice tone="bad" problem={saving.problem} onFix={() => saving.run('pdf')} />}
    </>
  );
}
