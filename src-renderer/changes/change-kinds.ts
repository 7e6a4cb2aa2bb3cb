import type { ChangeKind } from '../../src-shared/changes.ts';
import type { Tone } from '../ui/labels.ts';

/** `label` names one row, `plural` a count of them. */
export const KINDS: Record<ChangeKind, { label: string; plural: string; tone: Tone }> = {
  new: { label: 'New', plural: 'New findings', tone: 'bad' },
  fixed: { label: 'Fixed', plural: 'Fixed', tone: 'good' },
  'not-checked': { label: 'Not checked', plural: 'Not checked', tone: 'plain' },
  'url-added': { label: 'URL added', plural: 'URLs added', tone: 'note' },
  'url-removed': { label: 'URL removed', plural: 'URLs removed', tone: 'warn' },
  'field-changed': { label: 'Changed', plural: 'Fields changed', tone: 'note' },
};
