import { Check, CircleCheck, FileDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Input } from '../../src-shared/contract.ts';
import type { ProposedRedirect } from '../../src-shared/jobs.ts';
import type { AuditRecord } from '../../src-shared/projects.ts';
import { capitalised, counted } from '../../src-shared/words.ts';
import { call, useRevision } from '../api/client.ts';
import { receiveFile } from '../api/files.ts';
import { useQuery } from '../api/use-query.ts';
import { useFormDraft } from '../state/form-drafts.ts';
import { dismissToast, showUndoToast, toastError, useToasts } from '../state/toasts.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty, Loaded } from '../ui/Empty.tsx';
import { count, shortUrl } from '../ui/format.ts';
import { Menu, MenuItem, MenuSeparator } from '../ui/Menu.tsx';
import { Notice } from '../ui/Notice.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import { type Column, Table } from '../ui/Table.tsx';
import { LiveSiteDialog, TargetDialog } from './RedirectDialogs.tsx';

type Corrections = Input<'jobs.correct'>['corrections'];

interface RowChange {
  /** As it was before the change. */
  row: ProposedRedirect;
  to: string | null;
}

const TONES = { high: 'good', chosen: 'good', medium: 'note', low: 'warn', none: 'plain' } as const;
const TABLES = { csv: 'Map as CSV', xlsx: 'Map as XLSX' } as const;
const RULES = { nginx: 'Rules for nginx', apache: 'Rules for Apache', netlify: 'Rules for Netlify' } as const;

const isChosen = ({ confidence }: ProposedRedirect) => confidence === 'chosen';

function describeChanges(changes: RowChange[], oldSite: string, newSite: string): string {
  const [{ row, to }] = changes as [RowChange];
  if (changes.length > 1) return `Accepted ${counted(changes.length, 'target')}.`;
  return `${shortUrl(row.from, oldSite)} ${to ? `redirects to ${shortUrl(to, newSite)}` : 'gets no redirect'}`;
}

function columnsFor(
  oldSite: string,
  newSite: string,
  correct: (changes: RowChange[]) => Promise<void>,
): Column<ProposedRedirect>[] {
  const target = ({ to, suggestion, confidence }: ProposedRedirect) => {
    if (to) return shortUrl(to, newSite);
    return (
      <span className="muted">
        {suggestion && confidence !== 'chosen' ? `Perhaps ${shortUrl(suggestion, newSite)}` : 'No redirect'}
      </span>
    );
  };
  return [
    { key: 'from', label: 'Old URL', width: 220, grow: true, cell: ({ from }) => shortUrl(from, oldSite) },
    { key: 'to', label: 'Target', width: 220, grow: true, cell: target },
    {
      key: 'confidence',
      label: 'Confidence',
      width: 104,
      cell: ({ confidence }) => <Badge tone={TONES[confidence]}>{capitalised(confidence)}</Badge>,
    },
    {
      key: 'basis',
      label: 'Basis',
      width: 270,
      cell: ({ basis, confidence }) => <span className="muted">{confidence === 'chosen' ? 'your choice' : basis}</span>,
    },
    {
      key: 'suggestion',
      label: 'Accept',
      width: 88,
      cell: (row) =>
        !row.to &&
        row.suggestion &&
        !isChosen(row) && (
          <Button
            kind="quiet"
            icon={Check}
            label="Accept this target"
            onClick={(event) => {
              event.stopPropagation();
              correct([{ row, to: row.suggestion }]).catch(toastError);
            }}
          />
        ),
    },
  ];
}

export function RedirectReview({ id, old, picker }: { id: string; old: AuditRecord; picker: ReactNode }) {
  const [show, setShow] = useFormDraft<'open' | 'settled'>(`redirect-map/${id}/show`, 'open');
  const [search, setSearch] = useFormDraft(`redirect-map/${id}/search`, '');
  const [editing, setEditing] = useState<ProposedRedirect | 'site' | null>(null);
  const [leftOut, setLeftOut] = useState<string[]>([]);
  const move = { id, old: old.id };
  const query = useQuery('jobs.redirects', { ...move, show, search });
  const map = query.value;
  const likely = map?.rows.filter(({ confidence }) => confidence === 'medium') ?? [];

  async function sendCorrections(corrections: Corrections, reverted: string[] = []): Promise<void> {
    await call('jobs.correct', { ...move, corrections, reverted });
    useRevision.setState((revision) => revision + 1, true);
  }

  async function correct(changes: RowChange[]): Promise<void> {
    await sendCorrections(changes.map(({ row, to }) => ({ from: row.from, to })));
    const rows = changes.map(({ row }) => row);
    // A stack of toasts would cover the Accept buttons.
    for (const toast of useToasts.getState().toasts) if (toast.undo) dismissToast(toast.id);
    showUndoToast(describeChanges(changes, old.siteUrl, map?.targetOrigin ?? ''), () =>
      sendCorrections(
        rows.filter(isChosen).map(({ from, to }) => ({ from, to })),
        rows.filter((row) => !isChosen(row)).map(({ from }) => from),
      ),
    );
  }
  const saveItems = (formats: typeof TABLES | typeof RULES) =>
    Object.entries(formats).map(([format, label]) => (
      <MenuItem
        key={format}
        onSelect={async () => {
          const { remarks, ...delivery } = await call('jobs.saveRedirects', {
            ...move,
            format: format as keyof typeof formats,
          });
          receiveFile(delivery);
          setLeftOut(delivery.kind === 'cancelled' ? [] : remarks);
        }}
      >
        {label}
      </MenuItem>
    ));

  return (
    <>
      <div className="toolbar">
        {picker}
        <Segmented<typeof show>
          label="Rows"
          value={show}
          onChange={setShow}
          options={[
            { value: 'open', label: `To decide${map ? ` ${count(map.open)}` : ''}` },
            { value: 'settled', label: `Settled${map ? ` ${count(map.settled)}` : ''}` },
          ]}
        />
        <SearchBox label="Search URLs" value={search} onChange={setSearch} />
        {likely.length > 0 && (
          <Button icon={Check} onClick={() => correct(likely.map((row) => ({ row, to: row.suggestion })))}>
            Accept {count(likely.length)} medium
          </Button>
        )}
        <Menu
          trigger={
            <Button icon={FileDown} disabled={!map}>
              Save
            </Button>
          }
        >
          {saveItems(TABLES)}
          <MenuSeparator />
          {saveItems(RULES)}
        </Menu>
      </div>
      <Loaded query={query}>
        {({ rows, total, unchanged, targetOrigin, warnings }) => (
          <>
            <div className="job-head stack">
              <Notice tone="plain" actions={<Button onClick={() => setEditing('site')}>Change</Button>}>
                Targets are on <strong>{targetOrigin}</strong>.
                {unchanged > 0 &&
                  ` Needing no redirect, since the new site answers there: ${counted(unchanged, 'URL')}.`}
                {total > rows.length &&
                  ` The first ${count(rows.length)} of ${counted(total, 'row')} are shown; a saved file has them all.`}
              </Notice>
              {[...warnings, ...leftOut].map((line) => (
                <Notice key={line} tone="warn">
                  {line}
                </Notice>
              ))}
            </div>
            {rows.length === 0 ? (
              <Empty
                icon={CircleCheck}
                title={
                  search ? 'No row matches' : show === 'open' ? 'Nothing is left to decide' : 'Nothing is settled yet'
                }
              />
            ) : (
              // The second click of a double click must not open the row that has moved under the pointer.
              <div className="fill" onClickCapture={(event) => event.detail > 1 && event.stopPropagation()}>
                <Table
                  label="Redirect map"
                  columns={columnsFor(old.siteUrl, targetOrigin, correct)}
                  total={rows.length}
                  rowAt={(index) => rows[index]}
                  contentKey={show + search}
                  onOpen={setEditing}
                />
              </div>
            )}
          </>
        )}
      </Loaded>
      {editing === 'site' && (
        <LiveSiteDialog
          site={map?.targetOrigin ?? ''}
          onSave={(site) => call('jobs.redirects', { ...move, liveSite: site, show })}
          onClose={() => setEditing(null)}
        />
      )}
      {editing && editing !== 'site' && (
        <TargetDialog
          row={editing}
          onChoose={(to) => correct([{ row: editing, to }])}
          onClose={() => setEditing(null)}
        />
      )}
    </>
  );
}
