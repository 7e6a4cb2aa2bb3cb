import { join } from 'node:path';
import { z } from 'zod';
import type { Api } from '../../src-shared/contract.ts';
import { SavedView } from '../../src-shared/tables.ts';
import { UserError } from '../../src-shared/user-error.ts';
import { openJsonFile, saveProperty } from '../store/json-file.ts';

const MAX_VIEWS = 500;

const Views = z.object({ version: z.int(), views: z.array(SavedView) });

type ViewsApi = Pick<Api, 'results.views' | 'results.saveView' | 'results.deleteView'>;

/** A view saved under a name that its table has already takes that one's place. */
export async function openSavedViews(dataDir: string): Promise<ViewsApi> {
  const file = await openJsonFile(join(dataDir, 'views.json'), Views, { version: 1, views: [] });
  const without = (table: string, name: string) =>
    file.data.views.filter((saved) => saved.view.table !== table || saved.name !== name);

  async function store(views: SavedView[]): Promise<SavedView[]> {
    if (views.length > MAX_VIEWS) throw new UserError(`At most ${MAX_VIEWS} views can be saved; delete one first.`);
    views.sort((a, b) => a.name.localeCompare(b.name));
    await saveProperty(file, 'views', views);
    return views;
  }

  return {
    'results.views': async () => file.data.views,
    'results.saveView': (saved) => store([...without(saved.view.table, saved.name), saved]),
    'results.deleteView': ({ table, name }) => store(without(table, name)),
  };
}
