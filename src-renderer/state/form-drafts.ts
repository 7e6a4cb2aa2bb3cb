import { create } from 'zustand';

/** In memory only, since a draft may contain secrets. */
const useFormDrafts = create<Record<string, unknown>>(() => ({}));

/**
 * Like `useState`, but the value is kept under `key` when the component unmounts, so it survives navigation.
 * Setting `undefined` discards the draft, and `initial` applies again.
 */
export function useFormDraft<Value>(key: string, initial: Value): [Value, (value: Value | undefined) => void] {
  const draft = useFormDrafts((drafts) => drafts[key]) as Value | undefined;
  return [draft === undefined ? initial : draft, (value) => useFormDrafts.setState({ [key]: value })];
}
