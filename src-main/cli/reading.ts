import { openResults, type Results } from '../app/results.ts';
import { printable } from './messages.ts';

export async function withResults<Value>(file: string, read: (results: Results) => Promise<Value>): Promise<Value> {
  const results = await openResults(file);
  return read(results).finally(() => results.close());
}

export async function why(file: string, urls: string[]): Promise<void> {
  const answers = await withResults(file, (results) => Promise.all(urls.map(results.explain)));
  console.log(printable(answers.join('\n')));
}
