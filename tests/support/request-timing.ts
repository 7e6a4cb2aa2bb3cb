interface TimedRequest {
  at: number;
}

export const getGaps = (requests: TimedRequest[]): number[] =>
  requests.slice(1).map(({ at }, index) => at - (requests[index] as TimedRequest).at);

/** The most requests in any window of one second. */
export const getPeakRate = (requests: TimedRequest[]): number =>
  Math.max(...requests.map(({ at }) => requests.filter((other) => other.at >= at && other.at < at + 1_000).length));

export const getPeakOpenCount = (requests: { open: number }[]): number => Math.max(...requests.map(({ open }) => open));
