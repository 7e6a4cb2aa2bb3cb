import { useState } from 'react';
import { parseTypedNumber } from '../../src-shared/numbers.ts';
import { type ColumnInfo, type Filter, OPERATORS, type Operator, type TableName } from '../../src-shared/tables.ts';
import { messageOf } from '../../src-shared/user-error.ts';
import { Button } from '../ui/Button.tsx';
import { words } from '../ui/format.ts';
import { lookOf } from './columns.tsx';
import { needsValue, OPERATOR_WORDS } from './url-filters.ts';

interface Props {
  table: TableName;
  columns: ColumnInfo[];
  /** A filter to change, or the column to start with. */
  initial: Partial<Filter>;
  onDone(filter: Filter): void;
}

export function FilterForm({ table, columns, initial, onDone }: Props) {
  const [draft, setDraft] = useState(initial);
  const { name, type } = columns.find(({ name }) => name === draft.column) ?? (columns[0] as ColumnInfo);
  const { choices: listed, unit } = lookOf(table, name);
  const choices = type === 'boolean' ? ['yes', 'no'] : listed;
  const operators: readonly Operator[] = listed ? ['is', 'is-not', 'empty', 'filled'] : OPERATORS[type];
  const operator = draft.operator ?? (operators[0] as Operator);
  const typed =
    typeof draft.value === 'boolean' ? (draft.value ? 'yes' : 'no') : String(draft.value ?? choices?.[0] ?? '');
  const [error, setError] = useState('');
  const changeDraft = (changed: Partial<Filter>) => {
    setDraft(changed);
    setError('');
  };

  function parseValue(): Filter['value'] {
    if (type === 'text') return typed;
    if (type === 'boolean') return typed === 'yes';
    return typeof draft.value === 'number' ? draft.value : parseTypedNumber(typed, { isInteger: type === 'integer' });
  }

  const valueProps = {
    'aria-label': 'Value',
    value: typed,
    onChange: ({ target }: { target: { value: string } }) => changeDraft({ ...draft, value: target.value }),
  };

  return (
    <form
      className="filter-form"
      onSubmit={(event) => {
        event.preventDefault();
        try {
          onDone({ column: name, operator, ...(needsValue(operator) && { value: parseValue() }) });
        } catch (error) {
          setError(messageOf(error));
        }
      }}
    >
      <select aria-label="Column" value={name} onChange={({ target }) => changeDraft({ column: target.value })}>
        {columns.map(({ name }) => (
          <option key={name} value={name}>
            {lookOf(table, name).label}
          </option>
        ))}
      </select>
      <select
        aria-label="Condition"
        value={operator}
        onChange={({ target }) => changeDraft({ ...draft, operator: target.value as Operator })}
      >
        {operators.map((each) => (
          <option key={each} value={each}>
            {OPERATOR_WORDS[each]}
          </option>
        ))}
      </select>
      <div className="row">
        {needsValue(operator) &&
          (choices ? (
            <select className="grow" {...valueProps}>
              {choices.map((choice) => (
                <option key={choice} value={choice}>
                  {words(choice)}
                </option>
              ))}
            </select>
          ) : (
            <input
              className="grow"
              {...valueProps}
              // biome-ignore lint/a11y/noAutofocus: with the column chosen, the value is what is left to give.
              autoFocus={initial.column !== undefined}
              inputMode={type === 'text' ? 'text' : 'decimal'}
              required
              maxLength={2_000}
              spellCheck={false}
              placeholder={unit ? `In ${unit}` : 'Value'}
            />
          ))}
        <Button type="submit" kind="primary">
          Apply
        </Button>
      </div>
      {error && (
        <p className="error small" role="alert">
          {error}
        </p>
      )}
    </form>
  );
}
