import type { MachineStatus, Space } from '../../src-shared/team/servers.ts';
import { count, decimal } from '../ui/format.ts';

interface Part {
  tone: string;
  amount: number;
}

function Gauge({
  label,
  value,
  note,
  parts,
  of,
}: {
  label: string;
  value: string;
  note: string;
  parts: Part[];
  of: number;
}) {
  return (
    <div className="stat" data-stat={label}>
      <span className="muted">{label}</span>
      <strong>{value}</strong>
      <span className="gauge">
        {parts.map(({ tone, amount }) => (
          <span key={tone} className={`tone-${tone}`} style={{ width: `${(100 * amount) / of}%` }} />
        ))}
      </span>
      <span className="muted small">{note}</span>
    </div>
  );
}

const gigabytes = (bytes: number) => `${decimal(bytes / 1e9)} GB`;

function SpaceGauge({ label, space: { freeBytes, totalBytes } }: { label: string; space: Space }) {
  const parts = [{ tone: freeBytes < totalBytes / 10 ? 'bad' : 'note', amount: totalBytes - freeBytes }];
  return (
    <Gauge
      label={label}
      value={gigabytes(freeBytes)}
      note={`of ${gigabytes(totalBytes)}`}
      parts={parts}
      of={totalBytes}
    />
  );
}

export function Resources({ status: { queue, memory, disk } }: { status: MachineStatus }) {
  const { capacity, reserved, free, audits } = queue;
  const crawling = audits.reduce((sum, { threads, wait }) => sum + (wait ? 0 : threads), 0);
  return (
    <div className="stats">
      <Gauge
        label="Free threads"
        value={count(free)}
        note={`of ${count(capacity)}: ${count(crawling)} crawling, ${count(reserved)} reserved`}
        parts={[
          { tone: 'note', amount: crawling },
          { tone: 'plain', amount: reserved },
        ]}
        of={Math.max(capacity, crawling + reserved)}
      />
      <SpaceGauge label="Free memory" space={memory} />
      <SpaceGauge label="Free disk" space={disk} />
    </div>
  );
}
