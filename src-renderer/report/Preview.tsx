import { useEffect, useRef } from 'react';
import type { ReportPreview } from '../../src-shared/report.ts';
import { useSize } from '../ui/use-size.ts';

/** The wider paper, and a margin. */
const FULL_WIDTH = 870;

/** The report's own links would otherwise lead the whole app away. */
function follow(root: ShadowRoot, event: Event): void {
  const href = (event.target as Element).closest('a')?.getAttribute('href');
  if (!href) return;
  event.preventDefault();
  if (href.startsWith('#')) root.getElementById(href.slice(1))?.scrollIntoView();
  else window.open(href, '_blank', 'noreferrer');
}

/** In a shadow tree, which keeps the report's styles and the app's apart. The app's policy lets no script in it run. */
export function Preview({
  body,
  css,
  edited,
}: ReportPreview & { /** Selects the part that is being worked on. */ edited?: string }) {
  const frame = useRef<HTMLElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const { width } = useSize(frame);

  useEffect(() => {
    if (!host.current) return;
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: 'open' });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    root.adoptedStyleSheets = [sheet];
    root.innerHTML = body;
    const listener = (event: Event) => follow(root, event);
    root.addEventListener('click', listener);
    return () => root.removeEventListener('click', listener);
  }, [body, css]);

  // The part may appear only with the next body.
  useEffect(() => {
    if (edited) host.current?.shadowRoot?.querySelector(edited)?.scrollIntoView({ block: 'nearest' });
  }, [edited, body]);

  return (
    <section ref={frame} className="report-preview" aria-label="Preview">
      <div ref={host} style={{ zoom: Math.min(1, (width || FULL_WIDTH) / FULL_WIDTH) }} />
    </section>
  );
}
