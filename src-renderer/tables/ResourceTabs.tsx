import { CornerUpRight } from 'lucide-react';
import type { ResultsProps } from '../audit/results.ts';
import { Empty } from '../ui/Empty.tsx';
import { Explorer, type RowSet } from './Explorer.tsx';

const OF_FILES = ['url', 'type', 'status', 'bytes', 'compressed', 'inlinks', 'found_on'];

const RESOURCE_SETS: RowSet[] = [
  { label: 'All', where: {} },
  {
    label: 'Images',
    where: { type: 'image' },
    columns: ['url', 'status', 'content_type', 'bytes', 'width', 'height', 'inlinks', 'found_on'],
  },
  { label: 'Scripts', where: { type: 'script' } },
  { label: 'Styles', where: { type: 'style' } },
];

export function ResourcesTab(props: ResultsProps) {
  return (
    <Explorer {...props} table="resources" label="Resources" noun="resource" sets={RESOURCE_SETS} columns={OF_FILES} />
  );
}

export function RedirectsTab(props: ResultsProps) {
  return (
    <Explorer
      {...props}
      table="redirects"
      label="Redirects"
      noun="redirect"
      columns={['url', 'status', 'type', 'final_url', 'final_status', 'hops', 'inlinks']}
      empty={
        <Empty icon={CornerUpRight} title={`The crawl met no redirect${props.segment ? ' in this segment' : ''}`} />
      }
    />
  );
}
