import './robots.css';
import { useRef } from 'react';

/** Verdicts name their rule by its line, so the lines are numbered. */
export function Editor({ text, onChange }: { text: string; onChange(text: string): void }) {
  const gutter = useRef<HTMLPreElement>(null);
  const numbers = text.split('\n').map((_, index) => index + 1);
  return (
    <div className="robots-editor">
      <pre ref={gutter} aria-hidden>
        {numbers.join('\n')}
      </pre>
      <textarea
        aria-label="robots.txt rules"
        placeholder="Paste or write rules here"
        spellCheck={false}
        wrap="off"
        value={text}
        onChange={(event) => onChange(event.target.value)}
        onScroll={({ currentTarget }) => gutter.current?.scrollTo(0, currentTarget.scrollTop)}
      />
    </div>
  );
}
