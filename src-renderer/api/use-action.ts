import { useState } from 'react';
import type { Problem } from '../../src-shared/user-error.ts';
import { problemOf } from './client.ts';

export interface Action<Args extends unknown[]> {
  run(...args: Args): Promise<void>;
  pending: boolean;
  problem: Problem | null;
  /** Clears `problem`. */
  reset(): void;
}

/** Something the user sets off, with its wait and its failure as state to show in place. */
export function useAction<Args extends unknown[]>(job: (...args: Args) => Promise<unknown>): Action<Args> {
  const [pending, setPending] = useState(false);
  const [problem, setProblem] = useState<Problem | null>(null);

  async function run(...args: Args): Promise<void> {
    setPending(true);
    setProblem(null);
    try {
      await job(...args);
    } catch (error) {
      setProblem(problemOf(error));
    } finally {
      setPending(false);
    }
  }
  return { run, pending, problem, reset: () => setProblem(null) };
}
