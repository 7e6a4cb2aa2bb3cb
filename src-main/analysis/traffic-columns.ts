import { literal } from '../store/sql.ts';
import type { Site } from './site.ts';

/** What imported traffic adds to a table whose URL is `url`: a join to append to its FROM, and columns. */
export function trafficColumns({ traffic }: Pick<Site, 'traffic'>, url = 'r.url') {
  return {
    join: traffic
      .map(
        ({ name }, at) =>
          ` LEFT JOIN (SELECT url AS page_${at}, metrics FROM traffic WHERE source = ${literal(name)}) traffic_${at} ON page_${at} = ${url}`,
      )
      .join(''),
    columns: traffic.flatMap(({ columns }, at) =>
      columns.map(({ name, isWhole }, index) => ({
        name,
        type: isWhole ? ('integer' as const) : ('real' as const),
        sql: `traffic_${at}.metrics[${index + 1}]${isWhole ? '::BIGINT' : ''}`,
      })),
    ),
  };
}
