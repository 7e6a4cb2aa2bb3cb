import { create } from 'zustand';
import type { Severity } from '../../src-shared/checks.ts';
import type { TableView } from '../../src-shared/tables.ts';

// Where the user is lives in the address's fragment, so that back, forward and reload keep the place.

export type Tab =
  | 'overview'
  | 'tasks'
  | 'findings'
  | 'accepted'
  | 'changes'
  | 'urls'
  | 'links'
  | 'resources'
  | 'redirects'
  | 'sitemaps'
  | 'map'
  | 'robots'
  | 'jobs'
  | 'report'
  | 'crawl';
export type Where = NonNullable<TableView['where']>;

export interface Params extends Omit<TableView, 'table' | 'segment'> {
  check?: string;
  task?: string;
  severity?: Severity;
  /** The earlier audit of a comparison. */
  base?: string;
  /** The group of a project's rules that is open. */
  group?: string;
  /** The URL whose details are open. */
  url?: string;
  /** The part of a screen that is open. */
  part?: string;
}

function parseParams(query: string): Params {
  try {
    return Object.fromEntries([...new URLSearchParams(query)].map(([name, json]) => [name, JSON.parse(json)]));
  } catch {
    return {};
  }
}

function current() {
  const [path = '', query = ''] = location.hash.slice(2).split('?');
  const [screen = '', id = '', tab = ''] = path.split('/');
  return { path, screen, id, tab, params: parseParams(query) };
}

export const useRoute = create(current);
addEventListener('hashchange', () => useRoute.setState(current()));

function hrefOf(path: string, params: Params = {}): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined);
  const query = new URLSearchParams(given.map(([name, value]) => [name, JSON.stringify(value)]));
  return `#/${path}${given.length > 0 ? `?${query}` : ''}`;
}

export const hrefs = {
  start: hrefOf(''),
  robots: hrefOf('robots'),
  team: (page: string) => hrefOf(`team/${page}`),
  project: (id: string) => hrefOf(`project/${id}`),
  rules: (id: string, group?: string) => hrefOf(`project/${id}/rules`, { group }),
  /** Without a tab, an audit shows its crawl while that runs, and then its overview. */
  audit: (id: string, tab?: Tab, params?: Params) => hrefOf(tab ? `audit/${id}/${tab}` : `audit/${id}`, params),
};

export function go(href: string): void {
  location.hash = href;
  useRoute.setState(current());
}

/** Refines the present view without adding a step to the history. */
export function setParams(change: Params): void {
  const { path, params } = current();
  history.replaceState(null, '', hrefOf(path, { ...params, ...change }));
  useRoute.setState(current());
}

/** Changes the present view as a step that Back undoes. */
export function stepTo(change: Params): void {
  const { path, params } = current();
  go(hrefOf(path, { ...params, ...change }));
}

export const showUrl = (url: string | undefined): void => stepTo({ url });

/** For going down a list: however many of its URLs are looked at, they are one step. */
export const browseUrl = (url: string): void => (current().params.url ? setParams : stepTo)({ url });
