/** Lets the window and the sockets have their turn during long work. */
export const breathe = (): Promise<void> => new Promise((done) => setImmediate(done));

/** Calls `step` for 0 to `count` - 1, and lets the event loop turn on the way. */
export async function inSlices(count: number, step: (index: number) => void, slice = 1_024): Promise<void> {
  for (let from = 0; from < count; from += slice) {
    for (let index = from; index < Math.min(count, from + slice); index++) step(index);
    await breathe();
  }
}
