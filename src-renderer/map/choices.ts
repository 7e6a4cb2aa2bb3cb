import { create } from 'zustand';
import type { MapView } from '../../src-shared/api/map.ts';
import type { Colouring } from '../../src-shared/map/drawing.ts';

export interface Choices extends Omit<MapView, 'segment'> {
  colouring: Colouring;
  /** The key of the node from which the last opened fold hung. */
  openedAt?: number;
}

export type Choose = (change: Partial<Choices>) => void;

const USUAL: Choices = {
  structure: 'crawl',
  layout: 'cluster',
  colouring: 'depth',
  detail: 'usual',
  nonIndexable: false,
  open: [],
};
const useByAudit = create<Record<string, Choices>>(() => ({}));

/** How an audit's map is drawn. It lasts while the user visits other tabs. */
export function useChoices(id: string, first: Partial<Choices>): [Choices, Choose] {
  const choices = useByAudit((all) => all[id]) ?? { ...USUAL, ...first };
  const choose: Choose = (change) => {
    // Another tree has other folds.
    const closes = 'structure' in change || 'root' in change || 'detail' in change || 'nonIndexable' in change;
    useByAudit.setState({ [id]: { ...choices, openedAt: undefined, ...(closes && { open: [] }), ...change } });
  };
  return [choices, choose];
}
