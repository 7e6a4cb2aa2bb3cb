import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { CheckInfo } from '../../src-shared/checks.ts';
import { checkTitle } from '../audit/results.ts';
import { stepTo, type Where } from '../state/route.ts';
import { describeCondition } from './url-filters.ts';

export function FilterChip({
  text,
  onRemove,
  children = text,
}: {
  text: string;
  onRemove(): void;
  children?: ReactNode;
}) {
  return (
    <span className="chip changed filter-chip" title={text}>
      <span className="clip">{children}</span>
      <button type="button" aria-label={`Remove filter: ${text}`} onClick={onRemove}>
        <X />
      </button>
    </span>
  );
}

/** The conditions of `where` that `shown` does not already account for, each removable. */
export function FilterChips({ where, shown = {}, checks = [] }: { where: Where; shown?: Where; checks?: CheckInfo[] }) {
  const conditions = Object.entries(where);
  return conditions
    .filter(([column]) => !(column in shown))
    .map(([column, value]) => (
      <FilterChip
        key={column}
        text={column === 'check' ? checkTitle(checks, String(value)) : describeCondition(column, value)}
        onRemove={() => stepTo({ where: Object.fromEntries(conditions.filter(([other]) => other !== column)) })}
      />
    ));
}
