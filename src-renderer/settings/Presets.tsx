import { DEFAULTS, MAX_THREADS } from '../../src-shared/defaults.ts';
import type { Pacing } from '../../src-shared/settings.ts';
import { changeSettings, usePlan } from '../start/draft.ts';
import { useTeam } from '../team/team.ts';
import { Segmented } from '../ui/Segmented.tsx';

type Pace = Pick<Pacing, 'rate' | 'threads' | 'obeyCrawlDelay'>;

/** None of them touches the safeguard or the slowing down under strain. */
const PRESETS: { label: string; hint: string; value: Pace }[] = [
  {
    label: 'Gentle',
    hint: 'For shared hosting, or a site at its busiest.',
    value: { rate: 1, threads: 2, obeyCrawlDelay: true },
  },
  {
    label: 'Standard',
    hint: 'Safe for most live sites.',
    value: { rate: DEFAULTS.rate, threads: DEFAULTS.threads, obeyCrawlDelay: true },
  },
  {
    label: 'Own server',
    hint: 'As fast as it answers. Only with the owner’s consent.',
    value: { rate: null, threads: 16, obeyCrawlDelay: false },
  },
];

export function Presets() {
  const { settings } = usePlan();
  // A server refuses an audit with more threads than it has for crawls.
  const room = useTeam(({ status }) =>
    status && status.caller.role !== 'desktop' ? status.queue.capacity - status.queue.reserved : MAX_THREADS,
  );
  const presets = PRESETS.map(({ value, ...words }) => ({
    ...words,
    value: { ...value, threads: Math.min(value.threads, room) },
  }));
  const current = presets.find(({ value }) =>
    Object.entries(value).every(([key, wanted]) => settings[key as keyof Pace] === wanted),
  );
  return (
    <>
      <Segmented label="Pace" value={current?.value} options={presets} onChange={changeSettings} />
      <p className="muted grow">{current?.hint ?? 'A pace of your own.'}</p>
    </>
  );
}
