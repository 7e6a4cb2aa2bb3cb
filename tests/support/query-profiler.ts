import { DuckDBConnection } from '@duckdb/node-api';
import { vi } from 'vitest';

/** A node of DuckDB's JSON profile. */
export interface Operator {
  type: string;
  intermediate_rows: number;
  children?: Operator[];
}

export interface QueryProfile {
  sql: string;
  operators: Operator[];
}

type Execute = (this: DuckDBConnection, ...parameters: Parameters<DuckDBConnection['run']>) => Promise<unknown>;

const STATEMENT_SEPARATOR = /;\s*(?=CREATE|INSERT|DROP|ALTER)/;
const QUERY_IN_STATEMENT =
  /^\s*(?:CREATE (?:OR REPLACE )?(?:TEMP )?TABLE \S+ AS|INSERT INTO \S+(?: BY NAME)?)?\s*((?:SELECT|WITH|FROM)\b.*)$/s;

const listOperators = (operator: Operator): Operator[] => [
  operator,
  ...(operator.children ?? []).flatMap(listOperators),
];

/** Runs `work`, and profiles each query that it sends to DuckDB with EXPLAIN ANALYZE, just before the query runs. */
export async function profileQueries(work: () => Promise<unknown>): Promise<QueryProfile[]> {
  const profiles: QueryProfile[] = [];
  const { run, stream } = DuckDBConnection.prototype;
  const addProfiling = (execute: Execute): Execute =>
    async function (statements, values) {
      let result: unknown;
      for (const statement of statements.split(STATEMENT_SEPARATOR)) {
        const sql = QUERY_IN_STATEMENT.exec(statement)?.[1];
        if (sql) {
          const rows = await (await run.call(this, `EXPLAIN (ANALYZE, FORMAT JSON) ${sql}`, values)).getRowsJS();
          profiles.push({ sql, operators: JSON.parse(String(rows[0]?.[1])).operator.flatMap(listOperators) });
        }
        result = await execute.call(this, statement, values);
      }
      return result;
    };
  using _run = vi.spyOn(DuckDBConnection.prototype, 'run').mockImplementation(addProfiling(run) as typeof run);
  using _stream = vi.spyOn(DuckDBConnection.prototype, 'stream').mockImplementation(addProfiling(stream) as typeof run);
  await work();
  return profiles;
}
