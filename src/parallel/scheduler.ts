/**
 * Assigns the indices below `count` to `workers` workers, in runs: neighbouring pieces often share some
 * preparation, such as a fold's. A worker whose run has ended takes over the second half of the longest left.
 */
export function scheduler<Worker>(count: number, workers: number): (worker: Worker) => number | undefined {
  const edge = (k: number) => Math.floor((k * count) / workers);
  const runs = Array.from({ length: workers }, (_, k) => ({ next: edge(k), end: edge(k + 1) }));
  const owned = new Map<Worker, (typeof runs)[number]>();
  return (worker) => {
    const own = owned.get(worker) ?? runs[owned.size];
    owned.set(worker, own);
    if (own.next === own.end) {
      const longest = runs.reduce((a, b) => (b.end - b.next > a.end - a.next ? b : a));
      if (longest.next === longest.end) return undefined;
      own.end = longest.end;
      own.next = Math.floor((longest.next + longest.end) / 2);
      longest.end = own.next;
    }
    return own.next++;
  };
}
