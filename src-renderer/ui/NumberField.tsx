import { createContext, use, useEffect, useId, useState } from 'react';
import { create } from 'zustand';
import { parseTypedNumber } from '../../src-shared/numbers.ts';
import { messageOf, UserError } from '../../src-shared/user-error.ts';
import { Field, type Labelled } from './fields.tsx';

interface InvalidEntry {
  scope: string;
  label: string;
  text: string;
  error: string;
}

/** Names a form. Invalid text in its NumberFields is kept after they unmount, for `assertValidNumbers`. */
export const NumberScope = createContext<string | null>(null);

const useInvalidEntries = create<Record<string, InvalidEntry | undefined>>(() => ({}));
const getInvalidEntries = (scope: string) =>
  Object.entries(useInvalidEntries.getState()).filter(([, entry]) => entry?.scope === scope);

/** Throws a UserError that names the first field of `scope` with invalid text, whether or not it is on screen. */
export function assertValidNumbers(scope: string): void {
  const entry = getInvalidEntries(scope)[0]?.[1];
  if (entry) throw new UserError(`${entry.label} is not valid. ${entry.error}`);
}

export function discardInvalidNumbers(scope: string): void {
  useInvalidEntries.setState(Object.fromEntries(getInvalidEntries(scope).map(([key]) => [key, undefined])));
}

type Props = Labelled & { min: number; max?: number; whole?: boolean; unit?: string; value: number | null } & (
    | { none?: undefined; onChange(value: number): void }
    /** `none` names what an empty field means, and allows it. */
    | { none: string; onChange(value: number | null): void }
  );

/** Takes effect on Enter or on leaving the field: on the way to 0.5, a running crawl must not be given 0 or nothing. */
export function NumberField(props: Props) {
  const { label, hint, disabled, value, unit, none, min, max, whole } = props;
  const instanceId = useId();
  const scope = use(NumberScope) ?? instanceId;
  const key = `${scope} ${label}`;
  const invalid = useInvalidEntries((entries) => entries[key]);
  const [typed, setTyped] = useState<string | null>(null);
  // The user could not correct a disabled field.
  useEffect(() => void (disabled && useInvalidEntries.setState({ [key]: undefined })), [disabled, key]);

  function commit(): void {
    if (typed === null) return;
    try {
      if (typed.trim() === '' && props.none !== undefined) props.onChange(null);
      else props.onChange(parseTypedNumber(typed, { min, max, isInteger: whole }));
      useInvalidEntries.setState({ [key]: undefined });
    } catch (error) {
      useInvalidEntries.setState({ [key]: { scope, label, text: typed, error: messageOf(error) } });
    }
    setTyped(null);
  }

  return (
    <Field label={label} hint={hint} disabled={disabled} error={invalid?.error}>
      {(control) => (
        <span className="number-input">
          <input
            {...control}
            ref={(input) => input?.setCustomValidity(invalid?.error ?? '')}
            aria-invalid={invalid !== undefined}
            inputMode="decimal"
            autoComplete="off"
            placeholder={none}
            value={typed ?? invalid?.text ?? value ?? ''}
            onChange={(event) => setTyped(event.target.value)}
            onBlur={commit}
            onKeyDown={(event) => event.key === 'Enter' && commit()}
          />
          {unit && <span className="muted">{unit}</span>}
        </span>
      )}
    </Field>
  );
}
