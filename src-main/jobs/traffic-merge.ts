import { UserError } from '../../src-shared/user-error.ts';
import { findDenominatorHeading, findVisitsHeading } from '../import/metrics.ts';
import type { TrafficFile } from '../import/traffic-file.ts';

export type MetricColumn = TrafficFile['columns'][number];
export type MetricValues = TrafficFile['rows'][number]['values'];

/** Each is a heading of the file, and overrides the default choice. */
export interface WeightOptions {
  /** The column that weighs tasks. */
  weighs?: string;
  /** The column that weights the average of a page's rates and positions. */
  averageBy?: string;
}

export function chooseWeights(columns: MetricColumn[], { weighs, averageBy }: WeightOptions) {
  const headings = columns.map(({ heading }) => heading);
  const totals = columns.filter(({ isAverage }) => !isAverage).map(({ heading }) => heading);
  const findIndex = (heading: string) => {
    const index = headings.findIndex((other) => other.toLowerCase() === heading.normalize().toLowerCase());
    if (index < 0)
      throw new UserError(`The file has no column “${heading}” of numbers; it has ${headings.join(', ')}.`);
    return index;
  };
  const visitsHeading = weighs ?? findVisitsHeading(totals) ?? totals[0] ?? (headings[0] as string);
  return {
    visitsIndex: findIndex(visitsHeading),
    denominatorIndex: findIndex(averageBy ?? findDenominatorHeading(totals) ?? visitsHeading),
  };
}

/** One page may have several rows: for its fragments, its campaigns, or a second dimension. */
export function mergeRows(rows: MetricValues[], columns: MetricColumn[], denominatorIndex: number): MetricValues {
  if (rows.length === 1) return rows[0] as MetricValues;
  return columns.map(({ isAverage }, index) => {
    const filledRows = rows.filter((values) => values[index] !== null);
    if (filledRows.length <= 1) return filledRows[0]?.[index] ?? null;
    const isWeighted = isAverage && filledRows.some((values) => values[denominatorIndex]);
    const getWeight = (values: MetricValues) => (isWeighted ? (values[denominatorIndex] ?? 0) : 1);
    const sum = filledRows.reduce((total, values) => total + (values[index] as number) * getWeight(values), 0);
    return isAverage ? sum / filledRows.reduce((total, values) => total + getWeight(values), 0) : sum;
  });
}
