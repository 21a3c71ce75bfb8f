// The rearrangements of a tested variable that are as likely as the observed one, if the null hypothesis is true.
import { mix, type Random } from '../../core/random.ts';
import { membersOf } from '../../numeric/groups.ts';

export type Design = Exchanges | Series | Flips;

/** Units (rows, or runs of equally many rows) trade values within their cell. */
interface Exchanges {
  type: 'exchanges';
  /** The rows of each unit in turn. */
  rows: Int32Array;
  /** For each unit, the first one of its cell that holds the same values. */
  kinds: Int32Array;
  /** Where each cell's units end. */
  ends: Int32Array;
}

/** Each series of consecutive rows is shifted in a circle, and then cut into runs that are shuffled. */
interface Series {
  type: 'series';
  ends: Int32Array;
  runLength: number;
}

/** All the rows of a cell change sign together. */
interface Flips {
  type: 'flips';
  cells: Int32Array;
  count: number;
}

/** Exchanges of value `codes` within `cells`: between rows, or between `blocks`, whose rows are matched in order. */
export function exchanges(codes: Int32Array, cells: Int32Array, blocks?: Int32Array): Design {
  const units = blocks ? membersOf(blocks) : Array.from(codes, (_, row) => [row]);
  const [rows, kinds, ends]: number[][] = [[], [], []];
  for (const cell of membersOf(units.map(([row]) => cells[row]))) {
    const firsts = new Map<string, number>();
    for (const unit of cell) {
      const key = units[unit].map((row) => codes[row]).join();
      if (!firsts.has(key)) firsts.set(key, kinds.length);
      kinds.push(firsts.get(key) as number);
      for (const row of units[unit]) rows.push(row);
    }
    ends.push(kinds.length);
  }
  const typed = (numbers: number[]) => Int32Array.from(numbers);
  return { type: 'exchanges', rows: typed(rows), kinds: typed(kinds), ends: typed(ends) };
}

/** The number of distinct arrangements, or `Infinity` if they cannot be listed. */
export function countArrangements(design: Design): number {
  if (design.type === 'series') return Infinity;
  // To flip every cell changes no statistic, so the last keeps its sign.
  if (design.type === 'flips') return 2 ** (design.count - 1);
  const { kinds, ends } = design;
  return ends.reduce((count, end, s) => count * countOrders(kinds.subarray(s && ends[s - 1], end)), 1);
}

function countOrders(kinds: Int32Array): number {
  const seen = new Map<number, number>();
  return kinds.reduce((count, kind, i) => {
    seen.set(kind, (seen.get(kind) ?? 0) + 1);
    return (count * (i + 1)) / (seen.get(kind) as number);
  }, 1);
}

/**
 * Fills `sources` with the row that each row takes its value from, or with that row's complement, −1 − row, if the
 * sign changes. The arrangement is a random one, or the one with this number among them all.
 */
export function arrange(design: Design, which: Random | number, sources: Int32Array): void {
  if (design.type === 'exchanges') exchange(design, which, sources);
  else if (design.type === 'series') shift(design, which as Random, sources);
  else flip(design, which, sources);
}

function exchange({ rows, kinds, ends }: Exchanges, which: Random | number, sources: Int32Array): void {
  const shuffled = kinds.slice();
  if (typeof which === 'number') {
    ends.reduce((rest, end, s) => unrank(shuffled.subarray(s && ends[s - 1], end), rest), which);
  } else shuffleCells(shuffled, ends, which);
  const length = rows.length / kinds.length;
  for (let k = 0; k < length; k++) {
    for (let unit = 0; unit < shuffled.length; unit++)
      sources[rows[unit * length + k]] = rows[shuffled[unit] * length + k];
  }
}

/** Fisher and Yates's shuffle in each cell. Hashes of a random key cost a tenth of a generator's draws. */
function shuffleCells(items: Int32Array, ends: Int32Array, random: Random): void {
  const [first, second] = [random.index(2 ** 32) | 0, random.index(2 ** 32) | 0];
  for (let s = 0; s < ends.length; s++) {
    const start = s && ends[s - 1];
    for (let last = ends[s] - 1; last > start; last--) {
      const uniform = (mix(mix(first ^ last) ^ second) >>> 0) / 2 ** 32;
      const chosen = start + ((uniform * (last - start + 1)) | 0);
      const item = items[chosen];
      items[chosen] = items[last];
      items[last] = item;
    }
  }
}

/** Puts a cell in the distinct order that `index` ends in, and gives what is left of the index. */
function unrank(kinds: Int32Array, index: number): number {
  const all = countOrders(kinds);
  const left = new Map<number, number>();
  for (const kind of kinds) left.set(kind, (left.get(kind) ?? 0) + 1);
  for (let place = 0, orders = all, rank = index % all; place < kinds.length; place++) {
    for (const [kind, count] of left) {
      const starting = (orders * count) / (kinds.length - place);
      if (rank < starting) {
        [kinds[place], orders] = [kind, starting];
        left.set(kind, count - 1);
        break;
      }
      rank -= starting;
    }
  }
  return Math.floor(index / all);
}

function shift({ ends, runLength }: Series, random: Random, sources: Int32Array): void {
  for (const [s, end] of ends.entries()) {
    const start = s && ends[s - 1];
    const length = end - start;
    const runs = Math.max(1, Math.floor(length / runLength));
    const edge = (run: number) => Math.floor((run * length) / runs);
    const [from, to] = [random.index(length), random.index(length)];
    let place = to;
    for (const run of random.shuffle(Array.from({ length: runs }, (_, k) => k))) {
      for (let k = edge(run); k < edge(run + 1); k++) {
        sources[start + (place++ % length)] = start + ((from + k) % length);
      }
    }
  }
}

function flip({ cells, count }: Flips, which: Random | number, sources: Int32Array): void {
  const flipped = Array.from({ length: count }, (_, cell) =>
    typeof which === 'number' ? Math.floor(which / 2 ** cell) % 2 : which.index(2),
  );
  for (let row = 0; row < cells.length; row++) sources[row] = flipped[cells[row]] ? ~row : row;
}
