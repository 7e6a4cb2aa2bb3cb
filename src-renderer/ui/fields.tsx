import { type ComponentProps, type ReactNode, useId, useState } from 'react';
import { Badge } from './Badge.tsx';
import { linesOf } from './format.ts';

export interface Labelled {
  label: string;
  hint?: string;
  /** Marks an option that makes an audit take much longer. */
  slow?: boolean;
  disabled?: boolean;
}

interface Bound<Value> extends Labelled {
  value: Value;
  onChange(value: Value): void;
}

interface FieldProps extends Labelled {
  error?: string;
  /** Puts the control under its label instead of beside it. */
  wide?: boolean;
  children(control: { id: string; 'aria-describedby': string; disabled?: boolean }): ReactNode;
}

export function Field({ label, hint, slow, disabled, error, wide, children }: FieldProps) {
  const id = useId();
  return (
    <div className={`field${wide ? ' wide' : ''}${disabled ? ' disabled' : ''}`}>
      <div>
        <label htmlFor={id}>{label}</label> {slow && <Badge tone="warn">Slow</Badge>}
        <p id={`${id}-hint`} className={error ? 'error small' : 'muted small'}>
          {error || hint}
        </p>
      </div>
      {children({ id, 'aria-describedby': `${id}-hint`, disabled })}
    </div>
  );
}

export function Toggle({ value, onChange, ...field }: Bound<boolean>) {
  return (
    <Field {...field}>
      {(control) => (
        <input {...control} type="checkbox" className="switch" checked={value} onChange={() => onChange(!value)} />
      )}
    </Field>
  );
}

type TextProps = Bound<string> & { placeholder?: string; secret?: boolean; wide?: boolean };

export function TextField({ value, onChange, placeholder, secret, ...field }: TextProps) {
  return (
    <Field {...field}>
      {(control) => (
        <input
          {...control}
          type={secret ? 'password' : 'text'}
          autoComplete={secret ? 'new-password' : 'off'}
          spellCheck={false}
          placeholder={placeholder && `e.g. ${placeholder}`}
          value={value}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </Field>
  );
}

/** A non-empty `error` blocks the form's submission. `placeholder` is shown as an example. */
export function ListTextArea({ error, placeholder, ...props }: ComponentProps<'textarea'> & { error: string }) {
  return (
    <textarea
      {...props}
      ref={(element) => element?.setCustomValidity(error)}
      spellCheck={false}
      placeholder={placeholder && `e.g. ${placeholder}`}
    />
  );
}

type LinesProps = Bound<string[]> & { placeholder?: string; rows?: number; check?: (lines: string[]) => string };

/** One value a line. The text as typed is kept here, so that blank lines survive while typing. */
export function LinesField({ value, onChange, placeholder, rows = 2, check, ...field }: LinesProps) {
  const [typed, setTyped] = useState<string | null>(null);
  const error = typed === null ? '' : (check?.(linesOf(typed)) ?? '');
  return (
    <Field {...field} error={error} wide>
      {(control) => (
        <ListTextArea
          {...control}
          error={error}
          rows={rows}
          placeholder={placeholder}
          value={typed ?? value.join('\n')}
          onBlur={() => error || setTyped(null)}
          onChange={({ target }) => {
            setTyped(target.value);
            onChange(linesOf(target.value));
          }}
        />
      )}
    </Field>
  );
}

export function SelectField<Value extends string>({
  value,
  onChange,
  options,
  ...field
}: Bound<Value> & { options: Record<Value, string>; wide?: boolean }) {
  return (
    <Field {...field}>
      {(control) => (
        <select {...control} value={value} onChange={(event) => onChange(event.target.value as Value)}>
          {Object.entries<string>(options).map(([key, name]) => (
            <option key={key} value={key}>
              {name}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}
