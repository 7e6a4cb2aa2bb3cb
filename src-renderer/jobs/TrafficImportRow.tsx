import type { TrafficImport } from '../../src-shared/jobs.ts';
import { counted } from '../../src-shared/words.ts';
import { call } from '../api/client.ts';
import { useAction } from '../api/use-action.ts';
import { DeleteButton } from '../ui/DeleteButton.tsx';
import { count } from '../ui/format.ts';
import { Notice } from '../ui/Notice.tsx';

/** One imported file, with the columns that weigh its tasks and its rates. */
export function TrafficImportRow({ id, imported }: { id: string; imported: TrafficImport }) {
  const { name, rows, matched, weighs, averageBy, columns } = imported;
  const setWeight = useAction((option: 'weighs' | 'averageBy', heading: string) =>
    call('jobs.setTrafficWeights', { id, name, [option]: heading }),
  );
  const renderSelect = (option: 'weighs' | 'averageBy', label: string) => (
    <label className="row">
      <span className="muted">{label}</span>
      <select
        aria-label={label}
        value={imported[option]}
        disabled={setWeight.pending}
        onChange={(event) => setWeight.run(option, event.target.value)}
      >
        {columns
          .filter(({ heading, isAverage }) => !isAverage || heading === imported[option])
          .map((column) => (
            <option key={column.name}>{column.heading}</option>
          ))}
      </select>
    </label>
  );
  return (
    <li className="traffic-import stack">
      <div className="row">
        <p className="grow">
          <strong>{name}</strong>{' '}
          <span className="muted">
            {count(matched)} of {counted(rows, 'row')} matched. “{weighs}” weighs the tasks. Columns in URLs:{' '}
            {columns.map((column) => column.name).join(', ')}.
          </span>
        </p>
        <DeleteButton
          noun="import"
          warning={`The numbers from ${name} will be taken out of this audit.`}
          onDelete={() => call('jobs.removeTraffic', { id, name })}
        />
      </div>
      {averageBy !== undefined && columns.length > 1 && (
        <div className="row traffic-weights">
          {renderSelect('weighs', 'Weigh tasks by')}
          {columns.some(({ isAverage }) => isAverage) && renderSelect('averageBy', 'Average a page’s rates by')}
        </div>
      )}
      {setWeight.problem && <Notice tone="bad">{setWeight.problem.message}</Notice>}
    </li>
  );
}
