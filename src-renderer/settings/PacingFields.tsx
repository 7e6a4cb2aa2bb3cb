import { MAX_THREADS } from '../../src-shared/defaults.ts';
import type { Pacing, PacingChange } from '../../src-shared/settings.ts';
import { Toggle } from '../ui/fields.tsx';
import { NumberField } from '../ui/NumberField.tsx';
import { binder } from './bind.ts';

/** The settings that are also offered during a crawl. */
export function PacingFields({ pacing, onChange }: { pacing: Pacing; onChange(change: PacingChange): void }) {
  const bind = binder(pacing, onChange);
  return (
    <>
      <NumberField
        {...bind('rate')}
        label="Rate limit"
        hint="Leave empty for no limit."
        min={0.01}
        max={100_000}
        unit="pages/s"
        none="No limit"
      />
      <NumberField {...bind('threads')} label="Threads" hint="Requests at once." min={1} max={MAX_THREADS} whole />
      <NumberField
        {...bind('safeguardPercent')}
        label="Safeguard"
        hint="Failure rate that pauses it."
        min={1}
        max={100}
        unit="%"
        none="Off"
      />
      <Toggle {...bind('governor')} label="Slow down under strain" hint="Eases off when the server slows or refuses." />
      <Toggle {...bind('obeyCrawlDelay')} label="Obey Crawl-delay" hint="The wait that robots.txt asks for." />
    </>
  );
}
