let limit = Number.POSITIVE_INFINITY;
let working = 0;
const waiting: (() => void)[] = [];

/** The queue keeps audits within this. The limit also catches what people ask for meanwhile, such as a screenshot. */
export function limitInstances(most: number): void {
  limit = most;
}

/** Waits until one more Chrome instance may work in this process. Call the result when it is done. */
export async function takeInstance(): Promise<() => void> {
  if (working < limit) working++;
  else await new Promise<void>((grant) => waiting.push(grant));
  return () => {
    const next = waiting.shift();
    if (next) next();
    else working--;
  };
}
