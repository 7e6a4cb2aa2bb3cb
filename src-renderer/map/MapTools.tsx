import { Download } from 'lucide-react';
import { COLOURINGS, type Colouring, LAYOUTS, STRUCTURES } from '../../src-shared/map/drawing.ts';
import { capitalised } from '../../src-shared/words.ts';
import { Button } from '../ui/Button.tsx';
import { Segmented } from '../ui/Segmented.tsx';
import type { Choices, Choose } from './choices.ts';

export const COLOURING_NAMES: Record<Colouring, string> = {
  depth: 'depth',
  status: 'status',
  indexability: 'indexability',
  severity: 'worst finding',
  segment: 'segment',
  change: 'change since the last audit',
};

const named = <Value extends string>(values: readonly Value[]) =>
  values.map((value) => ({ value, label: capitalised(value) }));

interface Props {
  choices: Choices;
  choose: Choose;
  /** Why a colouring cannot be had. */
  lacks: Partial<Record<Colouring, string | false>>;
  onSave(format: 'png' | 'svg'): Promise<void>;
}

export function MapTools({ choices: { structure, layout, colouring }, choose, lacks, onSave }: Props) {
  return (
    <div className="map-tools row">
      <Segmented
        label="Structure"
        value={structure}
        options={named(STRUCTURES)}
        onChange={(structure) => choose({ structure, root: undefined })}
      />
      <Segmented label="Layout" value={layout} options={named(LAYOUTS)} onChange={(layout) => choose({ layout })} />
      <select
        aria-label="Colour by"
        value={colouring}
        onChange={({ target }) => {
          const chosen = target.value as Colouring;
          // Indexable pages all have the same status and indexability.
          const needsAll = chosen === 'status' || chosen === 'indexability';
          choose({ colouring: chosen, ...(needsAll && { nonIndexable: true }) });
        }}
      >
        {COLOURINGS.map((value) => (
          <option key={value} value={value} disabled={Boolean(lacks[value])}>
            Colour by {COLOURING_NAMES[value]}
            {lacks[value] && ` (${lacks[value]})`}
          </option>
        ))}
      </select>
      <div className="map-saving row">
        <Button icon={Download} onClick={() => onSave('png')}>
          Save PNG
        </Button>
        <Button icon={Download} onClick={() => onSave('svg')}>
          Save SVG
        </Button>
      </div>
    </div>
  );
}
