import { Hourglass, RefreshCw } from 'lucide-react';
import { useState } from 'react';
import type { Snapshot } from '../../src-shared/audit.ts';
import { call, useRevision } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { UrlDetails } from '../details/UrlDetails.tsx';
import { useRoute } from '../state/route.ts';
import { useLives } from '../state/workspace.ts';
import { LinksTab } from '../tables/LinksTab.tsx';
import { UrlsTab } from '../tables/UrlsTab.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty, Loaded } from '../ui/Empty.tsx';
import { clock } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';

interface Props {
  id: string;
  tab: 'urls' | 'links';
}

function Provisional({ id, tab, first }: Props & { first: Snapshot }) {
  const [{ takenAt, siteUrl }, setSnapshot] = useState(first);
  const url = useRoute((route) => route.params.url);
  const View = tab === 'urls' ? UrlsTab : LinksTab;

  async function refresh(): Promise<void> {
    setSnapshot(await call('results.snapshot', { id }));
    useRevision.setState((revision) => revision + 1, true);
  }

  return (
    <>
      <div className="audit-notices stack">
        <Notice
          tone="note"
          title="Provisional."
          actions={
            <Button icon={RefreshCw} onClick={refresh}>
              Refresh
            </Button>
          }
        >
          What the crawl had stored at {clock(takenAt)}. Findings, depths and link counts follow when it ends or is
          paused.
        </Notice>
      </div>
      <div className="audit-body fill">
        <View id={id} siteUrl={siteUrl} />
        {url && <UrlDetails id={id} siteUrl={siteUrl} url={url} />}
      </div>
    </>
  );
}

/** The URLs and links of a running crawl. They stand still until the user asks, so that no row moves under the pointer. */
export function LiveResults(props: Props) {
  const isAnalysing = useLives((lives) => lives[props.id]?.progress.phase === 'analysing');
  const snapshot = useQuery('results.snapshot', isAnalysing ? null : { id: props.id });
  if (isAnalysing) {
    return (
      <Empty icon={Hourglass} title="The crawl has ended">
        <p>Its results appear here as soon as they are worked out.</p>
      </Empty>
    );
  }
  return <Loaded query={snapshot}>{(first) => <Provisional {...props} first={first} />}</Loaded>;
}
