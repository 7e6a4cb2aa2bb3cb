import './details.css';
import { Copy, ExternalLink, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { UrlEvidence } from '../../src-shared/audit.ts';
import type { UrlRow } from '../../src-shared/tables.ts';
import { useQuery } from '../api/use-query.ts';
import type { BrowseProps } from '../audit/results.ts';
import { SourceView } from '../jobs/SourceView.tsx';
import { isWebUrl } from '../state/browser.ts';
import { copy } from '../state/clipboard.ts';
import { showUrl } from '../state/route.ts';
import { Button } from '../ui/Button.tsx';
import { Loaded } from '../ui/Empty.tsx';
import { Headers, Markup } from './Evidence.tsx';
import { LinkList } from './LinkList.tsx';
import { ReferenceList } from './ReferenceList.tsx';
import { Rendering } from './Rendering.tsx';
import { Summary } from './Summary.tsx';

const close = () => showUrl(undefined);

function useEscape(): void {
  useEffect(() => {
    // A menu or a popover marks the key that closed it.
    const onKey = ({ key, defaultPrevented }: KeyboardEvent) =>
      key === 'Escape' && !defaultPrevented && !document.querySelector('dialog[open]') && close();
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}

/** A list keeps the focus, so that its arrow keys go on working. From anywhere else it comes here, and goes back after. */
function useFocus(url: string) {
  const drawer = useRef<HTMLElement>(null);
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => {
    if (!document.activeElement?.closest('tr') || drawer.current?.contains(document.activeElement))
      drawer.current?.focus();
  }, [url]);
  useEffect(
    () => () => void (document.activeElement === document.body && opener?.focus({ preventScroll: true })),
    [opener],
  );
  return drawer;
}

function sectionsFor(row: UrlRow | undefined, { overview }: BrowseProps): string[] {
  if (!row) return ['Summary'];
  const isOurs = row.scope === 'internal' && row.status !== null;
  const isRead = isOurs && row.words !== null;
  return Object.entries({
    Summary: true,
    Inlinks: true,
    Outlinks: isRead,
    References: true,
    Headers: isOurs,
    Markup: isRead,
    Rendering: isOurs && row.kind === 'page',
    Source: isRead && overview?.settings.storeHtml,
  }).flatMap(([name, applies]) => (applies ? name : []));
}

/** Everything known of one URL, in a drawer over whichever view named it. */
export function UrlDetails(props: BrowseProps & { url: string }) {
  const { id, siteUrl, url } = props;
  const [chosen, setChosen] = useState('Summary');
  const found = useQuery('results.rows', { id, view: { table: 'urls', where: { url } }, offset: 0, limit: 1 });
  const evidence = useQuery('results.evidence', { id, url });
  const row = found.value?.rows[0] as UrlRow | undefined;
  // The tabs stay as they were while the next URL loads.
  const known = useRef(['Summary']);
  if (found.state !== 'loading') known.current = sectionsFor(row, props);
  const sections = known.current;
  const section = sections.includes(chosen) ? chosen : 'Summary';
  const drawer = useFocus(url);
  useEscape();

  const withEvidence = (draw: (value: UrlEvidence) => ReactNode) => <Loaded query={evidence}>{draw}</Loaded>;

  return (
    <aside ref={drawer} className="details" aria-label="URL details" tabIndex={-1}>
      <header>
        <div className="row">
          <h2 className="grow" title={url}>
            {url}
          </h2>
          <Button kind="quiet" icon={Copy} label="Copy URL" onClick={() => copy(url, 'URL')} />
          {isWebUrl(url) && (
            <a
              className="button quiet square"
              href={url}
              target="_blank"
              rel="noreferrer"
              title="Open in browser"
              aria-label="Open in browser"
            >
              <ExternalLink />
            </a>
          )}
          <Button kind="quiet" icon={X} label="Close details" onClick={close} />
        </div>
        <div className="tabs">
          {sections.map((name) => (
            <button key={name} type="button" aria-current={name === section} onClick={() => setChosen(name)}>
              {name}
            </button>
          ))}
        </div>
      </header>
      <Loaded key={url} query={found}>
        {() => (
          <>
            {section === 'Summary' && withEvidence((value) => <Summary {...props} row={row} evidence={value} />)}
            {section === 'Inlinks' && <LinkList {...props} listed="source" />}
            {section === 'Outlinks' && <LinkList {...props} listed="target" />}
            {section === 'References' && (
              <div className="details-body stack">
                <ReferenceList {...props} inward={false} />
                <ReferenceList {...props} inward />
              </div>
            )}
            {section === 'Headers' && withEvidence((value) => <Headers {...value} siteUrl={siteUrl} />)}
            {section === 'Markup' && withEvidence((value) => <Markup {...value} siteUrl={siteUrl} />)}
            {section === 'Rendering' && <Rendering {...props} />}
            {section === 'Source' && <SourceView id={id} url={url} />}
          </>
        )}
      </Loaded>
    </aside>
  );
}
