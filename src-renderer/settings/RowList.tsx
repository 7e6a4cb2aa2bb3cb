import { Plus, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';

interface Props<Item> {
  noun: string;
  items: Item[];
  blank: Item;
  max: number;
  /** After the name: the heading and CSS width of each control that `children` returns. */
  columns: Record<string, string>;
  example: string;
  onChange(items: Item[]): void;
  children(item: Item, change: (change: Partial<Item>) => void, title: string): ReactNode;
}

const comparable = (name: string) => name.trim().toLowerCase();

/** Named things that the user adds, edits and removes, one a line. */
export function RowList<Item extends { name: string }>(props: Props<Item>) {
  const { noun, items, blank, max, columns, example, onChange, children } = props;

  function drawItem(item: Item, index: number) {
    const title = `${noun} ${index + 1}`;
    const change = (changed: Partial<Item>) => onChange(items.with(index, { ...item, ...changed }));
    const isRepeat = items.slice(0, index).some(({ name }) => name && comparable(name) === comparable(item.name));
    return (
      <div key={index} className="row-list-item">
        <input
          ref={(input) => input?.setCustomValidity(isRepeat ? `Another ${noun} has this name.` : '')}
          aria-label={`Name of ${title}`}
          placeholder={`e.g. ${example}`}
          required
          value={item.name}
          onChange={({ target }) => change({ name: target.value } as Partial<Item>)}
        />
        {children(item, change, title)}
        <Button kind="quiet" icon={X} label={`Remove ${title}`} onClick={() => onChange(items.toSpliced(index, 1))} />
      </div>
    );
  }

  return (
    <>
      <div
        className="row-list"
        hidden={items.length === 0}
        style={{ gridTemplateColumns: `minmax(0, 1fr) ${Object.values(columns).join(' ')} auto` }}
      >
        {['Name', ...Object.keys(columns), ''].map((heading) => (
          <span key={heading} className="muted small">
            {heading}
          </span>
        ))}
        {items.map(drawItem)}
      </div>
      <Button icon={Plus} disabled={items.length >= max} onClick={() => onChange([...items, blank])}>
        Add {noun}
      </Button>
    </>
  );
}
