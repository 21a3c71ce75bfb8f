/**
 * Deals the indices below `count` to `takers` takers, in runs: neighbouring pieces often share some
 * preparation, such as a fold's. A taker whose run has ended takes over the second half of the longest left.
 */
export function dealer<Taker>(count: number, takers: number): (taker: Taker) => number | undefined {
  const edge = (k: number) => Math.floor((k * count) / takers);
  const runs = Array.from({ length: takers }, (_, k) => ({ next: edge(k), end: edge(k + 1) }));
  const owned = new Map<Taker, (typeof runs)[number]>();
  return (taker) => {
    const own = owned.get(taker) ?? runs[owned.size];
    owned.set(taker, own);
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
