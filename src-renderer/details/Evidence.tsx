import { Braces, Copy, FileX } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import type { UrlEvidence } from '../../src-shared/audit.ts';
import { counted } from '../../src-shared/words.ts';
import { copy } from '../state/clipboard.ts';
import { UrlLink } from '../tables/cells.tsx';
import { Badge, StatusBadge } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Notice } from '../ui/Notice.tsx';

/** A page may carry megabytes of it, which would freeze the window. */
const MAX_ITEMS = 100;
const MAX_ITEM_LENGTH = 20_000;

type Props = UrlEvidence & { siteUrl: string };

/** Names with their values. Those without one are left out. */
export function Pairs({ pairs, className = '' }: { pairs: (readonly [string, ReactNode])[]; className?: string }) {
  return (
    <dl className={`facts ${className}`}>
      {pairs
        .filter(([, value]) => value)
        .map(([name, value], index) => (
          <Fragment key={index}>
            <dt className="muted wrap">{name}</dt>
            <dd className="wrap">{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export function Chain({ chain, siteUrl }: Props) {
  if (chain.length === 0) return null;
  const loops = chain.slice(0, -1).some(({ url }) => url === chain.at(-1)?.url);
  return (
    <section>
      <h3>Redirect chain · {loops ? 'a loop' : counted(chain.length - 1, 'hop')}</h3>
      <ol className="chain">
        {chain.map((hop, index) => (
          <li key={index}>
            <StatusBadge {...hop} />
            <UrlLink url={hop.url} siteUrl={siteUrl} />
          </li>
        ))}
      </ol>
    </section>
  );
}

export function Headers({ headers }: Props) {
  if (!headers) {
    return (
      <Empty icon={FileX} title="No headers">
        <p>They are kept for the site’s own URLs that answered.</p>
      </Empty>
    );
  }
  const pairs = Object.entries(headers).flatMap(([name, values]) => values.map((value) => [name, value] as const));
  return (
    <div className="details-body stack">
      <Pairs className="headers" pairs={pairs.map(([name, value]) => [name, value || ' '])} />
      <div className="row">
        <p className="muted small grow">Set-Cookie is never stored, since it may be a login.</p>
        <Button icon={Copy} onClick={() => copy(pairs.map((pair) => pair.join(': ')).join('\n'), 'Headers')}>
          Copy
        </Button>
      </div>
    </div>
  );
}

function Item({ item, open }: { item: Record<string, unknown>; open: boolean }) {
  const json = JSON.stringify(item, null, 2);
  return (
    <details className="data-item" open={open}>
      <summary>
        {[item['@type'] ?? 'No type']
          .flat()
          .filter((type) => typeof type === 'string')
          .join(', ')}
      </summary>
      <pre>{json.length > MAX_ITEM_LENGTH ? `${json.slice(0, MAX_ITEM_LENGTH)}\n… cut here` : json}</pre>
    </details>
  );
}

/** What a page tells machines about itself. */
export function Markup({ structuredData, jsonLdErrors, hreflang, openGraph, siteUrl }: Props) {
  const social = Object.entries(openGraph).map(
    ([name, value]) => [name.startsWith('twitter:') ? name : `og:${name}`, value] as const,
  );
  if (structuredData.length + jsonLdErrors.length + hreflang.length + social.length === 0)
    return <Empty icon={Braces} title="No structured data, hreflang or social tags" />;
  const none = <p className="muted">None</p>;
  return (
    <div className="details-body stack">
      <section>
        <h3>Structured data</h3>
        {jsonLdErrors.length > 0 && (
          <Notice tone="warn" title="JSON-LD that cannot be read:">
            {jsonLdErrors.join('; ')}
          </Notice>
        )}
        {structuredData.slice(0, MAX_ITEMS).map((item, index) => (
          <Item key={index} item={item} open={index === 0} />
        ))}
        {structuredData.length > MAX_ITEMS && (
          <p className="muted">And {counted(structuredData.length - MAX_ITEMS, 'more item')}.</p>
        )}
        {structuredData.length + jsonLdErrors.length === 0 && none}
      </section>
      <section>
        <h3>Hreflang</h3>
        {hreflang.length === 0 && none}
        <ul className="references">
          {hreflang.map(({ code, url, status, inSitemap }, index) => (
            <li key={index}>
              <code>{code}</code>
              <span>
                <UrlLink url={url} siteUrl={siteUrl} /> {inSitemap && <Badge>From a sitemap</Badge>}
              </span>
              <StatusBadge status={status} />
            </li>
          ))}
        </ul>
      </section>
      <section>
        <h3>Social tags</h3>
        {social.length > 0 ? <Pairs className="headers" pairs={social} /> : none}
      </section>
    </div>
  );
}
