import { parentPort, workerData } from 'node:worker_threads';
import type { Circumstances } from '../analysis/site.ts';
import { ruleCheck } from './accessibility.ts';
import { catalogue } from './catalogue.ts';
import type { PageCheck } from './check.ts';
import { judgePages, type Numbered } from './page-judge.ts';

export interface JudgeSetup {
  site: Circumstances;
  /** A function cannot cross to another thread, so checks go by their ids. */
  checks: [number: number, id: string][];
}

const { site, checks }: JudgeSetup = workerData;
const known = new Map(catalogue().map((check) => [check.id as string, check as PageCheck]));
const numbered = checks.map(([number, id]): Numbered => [number, known.get(id) ?? ruleCheck(id)]);
parentPort?.on('message', (pages: string) => parentPort?.postMessage(judgePages(numbered, site, pages)));
