import { useEffect, useRef, useState } from 'react';
import type { ReportOptions } from '../../src-shared/report.ts';
import { call } from '../api/client.ts';
import { toastError } from '../state/toasts.ts';

const SETTLE_MS = 400;

/** `settled` follows `options` once the typing pauses. They are saved then, and when the view is left. */
export function useReportOptions(id: string, stored: ReportOptions) {
  const [options, setOptions] = useState(stored);
  const [settled, setSettled] = useState(stored);
  const unsaved = useRef<ReportOptions | null>(null);
  const save = useRef(() => {
    if (unsaved.current) call('exports.saveReportOptions', { id, options: unsaved.current }).catch(toastError);
    unsaved.current = null;
  }).current;

  useEffect(() => {
    if (options === settled) return;
    unsaved.current = options;
    const timer = setTimeout(() => {
      setSettled(options);
      save();
    }, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [options, settled, save]);
  useEffect(() => save, [save]);

  return { options, settled, change: setOptions };
}
