import { CircleCheck, FileDown, Theater } from 'lucide-react';
import { TABLE_FORMATS } from '../../src-shared/api/exports.ts';
import { REHEARSAL_EFFECTS, type RehearsalEffect, type RehearsalRow } from '../../src-shared/jobs.ts';
import { capitalised, counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { receiveFile } from '../api/files.ts';
import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { Editor } from '../robots/Editor.tsx';
import { useFormDraft } from '../state/form-drafts.ts';
import { showUrl } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Card } from '../ui/Card.tsx';
import { Empty, Loaded } from '../ui/Empty.tsx';
import { count, shortUrl } from '../ui/format.ts';
import { Menu, MenuItem } from '../ui/Menu.tsx';
import { Notice } from '../ui/Notice.tsx';
import { type Column, Table } from '../ui/Table.tsx';

const columnsFor = (siteUrl: string): Column<RehearsalRow>[] => [
  { key: 'url', label: 'URL', width: 200, grow: true, cell: ({ url }) => shortUrl(url, siteUrl) },
  { key: 'kind', label: 'Kind', width: 90, cell: ({ kind }) => capitalised(kind) },
  { key: 'inlinks', label: 'Inlinks', width: 76, numeric: true, cell: ({ inlinks }) => count(inlinks) },
  { key: 'rule', label: 'Rule', width: 160, grow: true, cell: ({ rule }) => <span className="muted">{rule}</span> },
];

function Outcome({ id, siteUrl, robots }: { id: string; siteUrl: string; robots: string }) {
  const [effect, setEffect] = useFormDraft<RehearsalEffect>(`rehearsal/${id}/effect`, 'blocked');
  return (
    <Loaded query={useQuery('jobs.rehearse', { id, robots, effect })}>
      {({ counts, rows, warnings }) => {
        const total = counts[effect].pages + counts[effect].resources;
        return (
          <>
            <div className="stats">
              {(Object.entries(REHEARSAL_EFFECTS) as [RehearsalEffect, string][]).map(([name, label]) => (
                <button
                  key={name}
                  type="button"
                  className="stat"
                  aria-pressed={name === effect}
                  onClick={() => setEffect(name)}
                >
                  <span className="muted">{name === 'cut-off' ? 'Cut off' : label}</span>
                  <strong>{counted(counts[name].pages, 'page')}</strong>
                  <span className="muted small">{counted(counts[name].resources, 'resource')}</span>
                </button>
              ))}
            </div>
            {warnings.map((warning) => (
              <Notice key={warning} tone="warn">
                {warning}
              </Notice>
            ))}
            {total > rows.length && (
              <p className="muted">The first {count(rows.length)} are shown; the export has them all.</p>
            )}
            {total === 0 ? (
              <Empty icon={CircleCheck} title={`Nothing is ${REHEARSAL_EFFECTS[effect].toLowerCase()}`} />
            ) : (
              <Table
                label={REHEARSAL_EFFECTS[effect]}
                columns={columnsFor(siteUrl)}
                total={rows.length}
                rowAt={(index) => rows[index]}
                onOpen={({ url }) => showUrl(url)}
              />
            )}
          </>
        );
      }}
    </Loaded>
  );
}

export function Rehearsal({ id, overview: { siteUrl } }: ResultsProps) {
  const served = useQuery('results.robotsText', { id });
  const [typed, setTyped] = useFormDraft<string | null>(`rehearsal/${id}/typed`, null);
  const [tried, setTried] = useFormDraft<string | null>(`rehearsal/${id}/tried`, null);
  const text = typed ?? served.value ?? '';
  const exportMenu = tried !== null && (
    <Menu trigger={<Button icon={FileDown}>Export</Button>}>
      {TABLE_FORMATS.map((format) => (
        <MenuItem
          key={format}
          onSelect={() => call('jobs.saveRehearsal', { id, robots: tried, format }).then(receiveFile)}
        >
          {format.toUpperCase()}
        </MenuItem>
      ))}
    </Menu>
  );
  return (
    <div className="page rehearsal">
      <Card title="robots.txt to try">
        <Editor text={text} onChange={setTyped} />
        <Button kind="primary" disabled={text === tried} onClick={() => setTried(text)}>
          Rehearse
        </Button>
      </Card>
      <Card
        title={
          tried === null || tried === text ? 'What it would change for Googlebot' : 'What the last try would change'
        }
        aside={exportMenu}
      >
        {tried === null ? (
          <Empty icon={Theater} title="Try rules before they go live">
            <p>Edit the file and rehearse it. Sitewalk goes by this audit’s links, and sends no request.</p>
          </Empty>
        ) : (
          <Outcome id={id} siteUrl={siteUrl} robots={tried} />
        )}
      </Card>
    </div>
  );
}
