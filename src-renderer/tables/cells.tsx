import type { ReactNode } from 'react';
import { showUrl } from '../state/route.ts';
import { shortUrl } from '../ui/format.ts';

interface Props {
  url: string | null;
  siteUrl: string;
}

/** Text that a narrow column may cut, and so repeats as a tooltip. */
export function Clipped({ text }: { text: string | null }) {
  return <span title={text ?? undefined}>{text}</span>;
}

export function UrlText({ url, siteUrl }: Props) {
  return url && <span title={url}>{shortUrl(url, siteUrl)}</span>;
}

/** Opens the details of a URL. */
export function UrlLink({ url, siteUrl }: Props) {
  return (
    url && (
      <button type="button" className="link wrap" title={url} onClick={() => showUrl(url)}>
        {shortUrl(url, siteUrl)}
      </button>
    )
  );
}

/** A cell of two lines, for tables with tall rows. */
export function TwoLines({ first, second }: { first: ReactNode; second: ReactNode }) {
  return (
    <>
      <div className="clip">{first}</div>
      <div className="clip muted small">{second}</div>
    </>
  );
}
export const TWO_LINE_HEIGHT = 50;
