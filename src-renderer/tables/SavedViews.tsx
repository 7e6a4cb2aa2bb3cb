import { Bookmark, BookmarkPlus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { SavedView, TableView } from '../../src-shared/tables.ts';
import { call } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { stepTo } from '../state/route.ts';
import { toast } from '../state/toasts.ts';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { Loaded } from '../ui/Empty.tsx';
import { TextField } from '../ui/fields.tsx';
import { Popover } from '../ui/Popover.tsx';

type Asking = { to: 'save'; taken: string[] } | { to: 'delete'; name: string };

function ViewList({ table, ask, close }: Pick<TableView, 'table'> & { ask(asking: Asking): void; close(): void }) {
  function open({ view: { where, filters, columns, search, sort } }: SavedView): void {
    stepTo({ where, filters, columns, search, sort });
    close();
  }
  return (
    <div className="saved-views">
      <h2>Saved views</h2>
      <Loaded query={useQuery('results.views', {})}>
        {(all) => {
          const views = all.filter(({ view }) => view.table === table);
          return (
            <>
              {views.length === 0 && (
                <p className="muted">A view keeps this table’s filters, search, order and columns, for every audit.</p>
              )}
              <ul>
                {views.map((saved) => (
                  <li key={saved.name} className="row">
                    <button type="button" className="item grow" onClick={() => open(saved)}>
                      <span className="clip">{saved.name}</span>
                    </button>
                    <Button
                      kind="quiet"
                      icon={Trash2}
                      label={`Delete the view ${saved.name}`}
                      onClick={() => ask({ to: 'delete', name: saved.name })}
                    />
                  </li>
                ))}
              </ul>
              <Button icon={BookmarkPlus} onClick={() => ask({ to: 'save', taken: views.map(({ name }) => name) })}>
                Save this view
              </Button>
            </>
          );
        }}
      </Loaded>
    </div>
  );
}

function SaveDialog({ view, taken, onClose }: { view: TableView; taken: string[]; onClose(): void }) {
  const [name, setName] = useState('');
  const replaces = taken.includes(name.trim());

  async function save(): Promise<void> {
    if (!name.trim()) throw new Error('Give the view a name.');
    await call('results.saveView', { name, view });
    toast('good', 'View saved');
  }

  return (
    <Dialog title="Save this view" confirm={replaces ? 'Replace' : 'Save'} onConfirm={save} onClose={onClose}>
      <TextField
        label="Name"
        hint={replaces ? 'A view has this name already.' : undefined}
        wide
        placeholder="Thin product pages"
        value={name}
        onChange={setName}
      />
    </Dialog>
  );
}

export function SavedViews({ view }: { view: TableView }) {
  const [asking, setAsking] = useState<Asking | null>(null);
  const { table } = view;
  const onClose = () => setAsking(null);
  return (
    <>
      <Popover label="Saved views" align="end" trigger={<Button icon={Bookmark} label="Saved views" />}>
        {(close) => (
          <ViewList
            table={table}
            close={close}
            ask={(asked) => {
              close();
              setAsking(asked);
            }}
          />
        )}
      </Popover>
      {asking?.to === 'save' && <SaveDialog view={view} taken={asking.taken} onClose={onClose} />}
      {asking?.to === 'delete' && (
        <Dialog
          title="Delete this view?"
          confirm="Delete"
          danger
          onConfirm={() => call('results.deleteView', { table, name: asking.name })}
          onClose={onClose}
        >
          <p>“{asking.name}” will be gone from every audit. No results are deleted.</p>
        </Dialog>
      )}
    </>
  );
}
