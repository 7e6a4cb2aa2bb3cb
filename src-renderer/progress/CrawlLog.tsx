import { Pause, Play } from 'lucide-react';
import { memo, useState } from 'react';
import type { LogEntry } from '../../src-shared/progress.ts';
import { capitalised } from '../../src-shared/words.ts';
import { UrlText } from '../tables/cells.tsx';
import { StatusBadge } from '../ui/Badge.tsx';
import { Card } from '../ui/Card.tsx';
import { milliseconds } from '../ui/format.ts';
import { type Column, Table } from '../ui/Table.tsx';

const columnsFor = (siteUrl: string): Column<LogEntry>[] => [
  {
    key: 'status',
    label: 'Status',
    width: 104,
    cell: ({ status, error }) => <StatusBadge status={status} error={error} />,
  },
  { key: 'url', label: 'URL', width: 60, grow: true, cell: ({ url }) => <UrlText url={url} siteUrl={siteUrl} /> },
  { key: 'kind', label: 'Kind', width: 88, cell: ({ kind }) => <span className="muted">{capitalised(kind)}</span> },
  { key: 'depth', label: 'Depth', width: 64, numeric: true, cell: ({ depth }) => depth },
  {
    key: 'ttfbMs',
    label: 'TTFB',
    width: 92,
    numeric: true,
    cell: ({ ttfbMs }) => ttfbMs !== null && milliseconds(ttfbMs),
  },
];

export const CrawlLog = memo(({ log, siteUrl, running }: { log: LogEntry[]; siteUrl: string; running: boolean }) => {
  const [held, setHeld] = useState<LogEntry[] | null>(null);
  const shown = (running && held) || log;
  const hold = running && (
    <button type="button" className="link row" onClick={() => setHeld(held ? null : log)}>
      {held ? <Play /> : <Pause />}
      {held ? 'Follow the crawl' : 'Hold the list'}
    </button>
  );
  return (
    <Card title="Latest URLs" className="crawl-log" aside={hold}>
      <Table label="Latest URLs" columns={columnsFor(siteUrl)} total={shown.length} rowAt={(index) => shown[index]} />
    </Card>
  );
});
