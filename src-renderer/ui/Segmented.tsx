import type { LucideIcon } from 'lucide-react';

interface Props<Value> {
  label: string;
  value: Value | undefined;
  /** An option with an icon shows only that. */
  options: readonly { value: Value; label: string; icon?: LucideIcon }[];
  onChange(value: Value): void;
}

export function Segmented<Value>({ label, value, options, onChange }: Props<Value>) {
  return (
    <fieldset className="segmented" aria-label={label}>
      {options.map(({ icon: Icon, ...option }) => (
        <button
          key={option.label}
          type="button"
          aria-pressed={option.value === value}
          aria-label={Icon && option.label}
          title={Icon && option.label}
          onClick={() => onChange(option.value)}
        >
          {Icon ? <Icon /> : option.label}
        </button>
      ))}
    </fieldset>
  );
}
