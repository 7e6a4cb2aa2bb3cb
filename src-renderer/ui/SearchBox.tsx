import { Search } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import { TYPING_PAUSE_MS } from './use-paused.ts';

interface Props {
  label: string;
  value: string;
  onChange(value: string): void;
}

/** Reports its text once typing pauses, since each search may be a query over millions of rows. */
export function SearchBox({ label, value, onChange }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const timer = useRef<number>(undefined);
  useEffect(() => () => clearTimeout(timer.current), []);

  function type(text: string): void {
    setTyped(text);
    clearTimeout(timer.current);
    timer.current = window.setTimeout(() => {
      onChange(text);
      setTyped(null);
    }, TYPING_PAUSE_MS);
  }

  return (
    <label className="search">
      <Search />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={2_000}
        value={typed ?? value}
        onChange={(event) => type(event.target.value)}
      />
    </label>
  );
}
