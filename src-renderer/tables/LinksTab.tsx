import { useQuery } from '../api/use-query.ts';
import type { BrowseProps } from '../audit/results.ts';
import { useRoute } from '../state/route.ts';
import { Explorer } from './Explorer.tsx';

const COLUMNS = ['source', 'target', 'status', 'anchor', 'region', 'followed', 'rel'];

export function LinksTab({ overview, ...audit }: BrowseProps) {
  const isInward = useRoute((route) => route.params.where?.target !== undefined);
  useQuery('results.prepareLinks', overview && !isInward ? { id: audit.id, segment: audit.segment } : null);
  return (
    <Explorer
      {...audit}
      table="links"
      label="Links"
      noun="link"
      columns={COLUMNS}
      opens={isInward ? 'source' : 'target'}
      provisional={!overview}
    />
  );
}
