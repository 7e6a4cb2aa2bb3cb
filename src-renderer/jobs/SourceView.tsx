import './jobs.css';
import { useEffect, useRef, useState } from 'react';
import type { PageSource } from '../../src-shared/jobs.ts';
import { useQuery } from '../api/use-query.ts';
import { checkTitle } from '../audit/results.ts';
import { Loaded } from '../ui/Empty.tsx';
import { count } from '../ui/format.ts';

/** In characters. Laying out more at once would hold the window up. */
const WINDOW = 60_000;

function Source({ html, marks, isRendered }: PageSource) {
  const checks = useQuery('app.checks', {}).value ?? [];
  const [chosen, setChosen] = useState<{ check: string; turn: number } | null>(null);
  const [part, setPart] = useState(0);
  const current = useRef<HTMLElement>(null);
  const marksOf = (check: string) => marks.filter((mark) => mark.checks.includes(check));
  const placeOf = ({ check, turn }: NonNullable<typeof chosen>) => marksOf(check)[turn % marksOf(check).length];
  const place = chosen && placeOf(chosen);
  useEffect(() => void current.current?.scrollIntoView({ block: 'center' }), [chosen]);

  function show(check: string): void {
    const next = { check, turn: chosen?.check === check ? chosen.turn + 1 : 0 };
    setChosen(next);
    setPart(Math.floor((placeOf(next)?.start ?? 0) / WINDOW));
  }

  const [from, to] = [part * WINDOW, Math.min(html.length, (part + 1) * WINDOW)];
  const visible = marks.filter(({ start, end }) => end > from && start < to);
  return (
    <div className="source stack">
      <p className="muted small">
        {isRendered ? 'The DOM that Chrome rendered.' : 'The HTML as it was served.'}
        {marks.length === 0 && ' No finding points to a place in it.'}
      </p>
      <div className="source-checks">
        {[...new Set(marks.flatMap((mark) => mark.checks))].map((check) => (
          <button
            key={check}
            type="button"
            className="button plain"
            aria-pressed={check === chosen?.check}
            title="Go to the next place"
            onClick={() => show(check)}
          >
            {checkTitle(checks, check)} <span className="muted">{count(marksOf(check).length)}</span>
          </button>
        ))}
        {html.length > WINDOW && (
          <select
            aria-label="Part of the source"
            value={part}
            onChange={(event) => setPart(Number(event.target.value))}
          >
            {Array.from({ length: Math.ceil(html.length / WINDOW) }, (_, at) => `Part ${at + 1}`).map((label, at) => (
              <option key={label} value={at}>
                {label}
              </option>
            ))}
          </select>
        )}
      </div>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it. */}
      <pre tabIndex={0}>
        {visible.flatMap((mark, at) => [
          html.slice(visible[at - 1]?.end ?? from, Math.max(mark.start, from)),
          <mark
            key={mark.start}
            ref={mark === place ? current : undefined}
            aria-current={mark === place}
            title={mark.checks.map((check) => checkTitle(checks, check)).join('\n')}
          >
            {html.slice(Math.max(mark.start, from), Math.min(mark.end, to))}
          </mark>,
        ])}
        {html.slice(visible.at(-1)?.end ?? from, to)}
      </pre>
    </div>
  );
}

/** A page's stored HTML, with the evidence of its findings marked. */
export function SourceView({ id, url }: { id: string; url: string }) {
  return <Loaded query={useQuery('jobs.source', { id, url })}>{(source) => <Source key={url} {...source} />}</Loaded>;
}
