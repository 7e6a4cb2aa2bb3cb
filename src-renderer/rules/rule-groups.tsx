import { useState } from 'react';
import { CATEGORIES, type Category, type CheckInfo, SEVERITIES, type Severity } from '../../src-shared/checks.ts';
import { categoryName } from '../../src-shared/outcomes.ts';
import type { Rules } from '../../src-shared/rules.ts';
import { THRESHOLDS, type ThresholdName, WORD_LISTS, type WordListName } from '../../src-shared/thresholds.ts';
import { capitalised } from '../../src-shared/words.ts';
import { checkTitle, matchesCheck } from '../audit/results.ts';
import { RowList } from '../settings/RowList.tsx';
import { LinesField, SelectField } from '../ui/fields.tsx';
import { categoryOf } from '../ui/labels.ts';
import { NumberField } from '../ui/NumberField.tsx';
import { SearchBox } from '../ui/SearchBox.tsx';
import { Segmented } from '../ui/Segmented.tsx';

interface Props {
  rules: Rules;
  /** The catalogue, with its default severities. */
  checks: CheckInfo[];
  onChange(change: Partial<Rules>): void;
}

/** Only what differs from the default is kept, so that a better default reaches the project. */
function withOverride<Table extends object>(table: Table, key: keyof Table, value: unknown, usual: unknown): Table {
  const changed = { ...table, [key]: value };
  if (JSON.stringify(value) === JSON.stringify(usual)) delete changed[key];
  return changed;
}

export function CategoriesGroup({ rules: { skipCategories }, checks, onChange }: Props) {
  const toggle = (category: Category) =>
    onChange({ skipCategories: CATEGORIES.filter((other) => skipCategories.includes(other) !== (other === category)) });
  return (
    <div className="stack">
      <p className="muted">The checks of a category that is switched off are listed as not run.</p>
      <fieldset className="category-grid" aria-label="Categories of checks">
        {CATEGORIES.map((category) => (
          <label key={category} className="row">
            <input
              type="checkbox"
              aria-label={categoryName(category)}
              checked={!skipCategories.includes(category)}
              onChange={() => toggle(category)}
            />
            {categoryName(category)}
            <span className="muted small">
              {category === 'accessibility'
                ? 'axe-core'
                : checks.filter(({ id }) => id.startsWith(`${category}/`)).length}
            </span>
          </label>
        ))}
      </fieldset>
    </div>
  );
}

const severityNames = (usual: Severity) =>
  Object.fromEntries(
    SEVERITIES.map((level) => [level, `${capitalised(level)}${level === usual ? ' (default)' : ''}`]),
  ) as Record<Severity, string>;

export function SeveritiesGroup({ rules: { severities }, checks, onChange }: Props) {
  const [search, setSearch] = useState('');
  const [changedOnly, setChangedOnly] = useState(false);
  const shown = checks.filter((check) => matchesCheck(check, search) && (!changedOnly || check.id in severities));
  const sets = [
    { label: 'All', value: false },
    { label: `Changed (${Object.keys(severities).length})`, value: true },
  ];
  return (
    <>
      <div className="row">
        <SearchBox label="Find a check" value={search} onChange={setSearch} />
        <Segmented label="Checks shown" value={changedOnly} options={sets} onChange={setChangedOnly} />
        <p className="muted small grow number">Info makes no task and costs no health.</p>
      </div>
      {shown.map(({ id, title, severity }) => (
        <SelectField
          key={id}
          label={title}
          hint={categoryOf(id)}
          options={severityNames(severity)}
          value={severities[id] ?? severity}
          onChange={(level) => onChange({ severities: withOverride(severities, id, level, severity) })}
        />
      ))}
      {shown.length === 0 && <p className="muted">No check matches.</p>}
    </>
  );
}

export function ThresholdsGroup({ rules: { thresholds }, checks, onChange }: Props) {
  return (Object.keys(THRESHOLDS) as ThresholdName[]).map((name) => {
    const { label, unit, check, value, min = 0, max } = THRESHOLDS[name];
    return (
      <NumberField
        key={name}
        label={label}
        hint={`For “${checkTitle(checks, check)}”. The default is ${value}.`}
        unit={unit}
        min={min}
        max={max}
        value={thresholds[name] ?? value}
        onChange={(limit: number) => onChange({ thresholds: withOverride(thresholds, name, limit, value) })}
      />
    );
  });
}

export function WordListsGroup({ rules: { wordLists }, checks, onChange }: Props) {
  return (Object.keys(WORD_LISTS) as WordListName[]).map((name) => {
    const { label, check, words } = WORD_LISTS[name];
    return (
      <LinesField
        key={name}
        label={label}
        hint={`For “${checkTitle(checks, check)}”. One a line, in any case. Add those of the site’s language.`}
        rows={words.length}
        value={wordLists[name] ?? words}
        onChange={(lines) => onChange({ wordLists: withOverride(wordLists, name, lines, words) })}
      />
    );
  });
}

export function SegmentsGroup({ rules, onChange }: Props) {
  return (
    <div className="stack">
      <p className="muted">
        A segment is the URLs that match a regular expression, sought in the whole URL and in its path and query. Choose
        one above an audit’s results to keep every view to it. Segments may overlap.
      </p>
      <RowList
        noun="segment"
        example="Products"
        items={rules.segments}
        blank={{ name: '', pattern: '' }}
        max={100}
        columns={{ Pattern: 'minmax(0, 2fr)' }}
        onChange={(segments) => onChange({ segments })}
      >
        {({ pattern }, change, title) => (
          <input
            className="code"
            aria-label={`Pattern of ${title}`}
            placeholder="e.g. ^/products/"
            required
            spellCheck={false}
            value={pattern}
            onChange={({ target }) => change({ pattern: target.value })}
          />
        )}
      </RowList>
    </div>
  );
}
