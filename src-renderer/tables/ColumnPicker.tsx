import { ArrowDown, ArrowUp, Columns3 } from 'lucide-react';
import { create } from 'zustand';
import { persist } from 'zustand/middleware';
import type { TableName } from '../../src-shared/tables.ts';
import { Button } from '../ui/Button.tsx';
import { Popover } from '../ui/Popover.tsx';
import { lookOf } from './columns.tsx';

/** The user's own choice for each table, or for each of its sets. It holds for every audit. */
export const useChosenColumns = create(persist<Record<string, string[] | undefined>>(() => ({}), { name: 'columns' }));

interface Props {
  table: TableName;
  all: string[];
  /** The first always stays, since it says what a row is. */
  shown: string[];
  /** So does the one whose URL a row opens. */
  opens: string;
  /** Undefined asks for the usual ones. */
  onChange(shown: string[] | undefined): void;
}

export function ColumnPicker({ table, all, shown, opens, onChange }: Props) {
  function line(name: string) {
    const { label } = lookOf(table, name);
    const at = shown.indexOf(name);
    const others = shown.filter((other) => other !== name);
    const move = (to: number) => onChange(others.toSpliced(to, 0, name));
    return (
      <li key={name} className="item">
        <label className="row grow">
          <input
            type="checkbox"
            aria-label={label}
            checked={at >= 0}
            disabled={at === 0 || name === opens}
            onChange={() => onChange(at >= 0 ? others : [...shown, name])}
          />
          {label}
        </label>
        {at > 0 && (
          <>
            <Button
              kind="quiet"
              icon={ArrowUp}
              label={`Move ${label} earlier`}
              onClick={() => move(Math.max(1, at - 1))}
            />
            <Button kind="quiet" icon={ArrowDown} label={`Move ${label} later`} onClick={() => move(at + 1)} />
          </>
        )}
      </li>
    );
  }
  return (
    <Popover label="Columns" align="end" trigger={<Button icon={Columns3} label="Columns" />}>
      <div className="column-picker">
        <div className="row">
          <h2 className="grow">Columns</h2>
          <button type="button" className="link" onClick={() => onChange(undefined)}>
            Reset
          </button>
        </div>
        <ul>{[...shown, ...all.filter((name) => !shown.includes(name))].map(line)}</ul>
      </div>
    </Popover>
  );
}
