import type { Access, Settings } from '../../src-shared/settings.ts';
import { changeAccess, changeSettings, usePlan } from '../start/draft.ts';

/** Gives a field its `value` and `onChange` from the name of one property. */
export function binder<Values>(values: Values, change: (change: Partial<Values>) => void) {
  return <Key extends keyof Values>(key: Key) => ({
    value: values[key],
    onChange(value: Values[Key]): void {
      const changed: Partial<Values> = {};
      changed[key] = value;
      change(changed);
    },
  });
}

export function useDraftFields() {
  const plan = usePlan();
  return {
    ...plan,
    setting: binder<Settings>(plan.settings, changeSettings),
    secret: binder<Access>(plan.access, changeAccess),
  };
}
