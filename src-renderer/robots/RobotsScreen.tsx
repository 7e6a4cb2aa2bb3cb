import { useQuery } from '../api/use-query.ts';
import type { ResultsProps } from '../audit/results.ts';
import { Loaded } from '../ui/Empty.tsx';
import { RobotsTester } from './RobotsTester.tsx';

export function RobotsScreen() {
  return (
    <>
      <header className="page-head">
        <h1>robots.txt tester</h1>
        <p className="muted">Fetch a site’s rules or write your own, and see which line decides each URL.</p>
      </header>
      <RobotsTester site="" text="" />
    </>
  );
}

/** The tester, starting from the rules that an audit met. */
export function RobotsTab({ id, overview: { siteUrl } }: ResultsProps) {
  return (
    <Loaded query={useQuery('results.robotsText', { id })}>
      {(text) => (
        <RobotsTester
          site={siteUrl}
          text={text ?? ''}
          origin={text === null ? 'The audit could read no robots.txt' : 'As the audit found it'}
        />
      )}
    </Loaded>
  );
}
