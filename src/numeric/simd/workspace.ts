import { KernelkitError } from '../../core/errors.ts';

/** An array that SIMD routines can read and write, if it comes from a workspace. */
export type SimdArray = Float64Array | Int32Array | Uint8Array;

interface ArrayType<A extends SimdArray> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): A;
  BYTES_PER_ELEMENT: number;
}

/** A request for one array in a workspace. */
export interface Slot<A extends SimdArray = SimdArray> {
  type: ArrayType<A>;
  length: number;
  /** What the array starts as: zeros, a copy of some values, or whatever was there. */
  content: 'zeros' | 'unfilled' | ArrayLike<number>;
}

const slotOf =
  <A extends SimdArray>(type: ArrayType<A>) =>
  (length: number, content: Slot['content'] = 'zeros'): Slot<A> => ({ type, length, content });

export const f64s = slotOf<Float64Array>(Float64Array);
export const i32s = slotOf<Int32Array>(Int32Array);
export const u8s = slotOf<Uint8Array>(Uint8Array);

/** A slot that starts as a copy of these values. */
export const copyOf = (values: ArrayLike<number>) => f64s(values.length, values);

type Layout = Record<string, Slot>;

/** The arrays of a layout. All the arrays given to one routine must come from one workspace. */
export type Workspace<L extends Layout> = { [Name in keyof L]: L[Name] extends Slot<infer A> ? A : never };

const PAGE = 65_536;
/** Arrays start on cache lines, and each is followed by slack that a vector may overrun. */
const LINE = 64;
const SLACK = 32;
/** Small jobs share this much memory. Pages that were never touched cost nothing. */
const POOL_BYTES = 128 * 2 ** 20;
/** WebAssembly addresses are 32 bits wide. */
export const MAX_WORKSPACE_BYTES = 2 ** 32 - PAGE;

const memories = new WeakMap<ArrayBufferLike, WebAssembly.Memory>();
let pool: ArrayBuffer | undefined;
let poolUsed = 0;

/**
 * Runs `job` with arrays in WebAssembly memory, which are valid until it returns. Calls may nest. A job
 * too large for the shared pool gets memory of its own, which the garbage collector takes back.
 */
export function withWorkspace<L extends Layout, Result>(
  layout: L,
  job: (arrays: Workspace<L>) => Result,
): Result {
  const start = poolUsed;
  const bytes = sizeOf(layout);
  if (start + bytes > POOL_BYTES) return withOwnMemory(layout, bytes, job);
  pool ??= allocate(POOL_BYTES);
  poolUsed += bytes;
  try {
    return job(place(layout, pool, start, true));
  } finally {
    poolUsed = start;
  }
}

/** The memory of the last large job: held until the next microtask, and then only until it is collected. */
let idle: { deref(): ArrayBuffer | undefined } | undefined;

/** First touching a page costs more than most work on it, so a run of large jobs shares one memory. */
function withOwnMemory<L extends Layout, Result>(
  layout: L,
  bytes: number,
  job: (arrays: Workspace<L>) => Result,
) {
  const last = idle?.deref();
  const buffer =
    last && last.byteLength >= bytes
      ? last
      : allocate(Math.min(1.02 * bytes, Math.max(bytes, MAX_WORKSPACE_BYTES)));
  idle = undefined;
  try {
    return job(place(layout, buffer, 0, buffer === last));
  } finally {
    idle = { deref: () => buffer };
    queueMicrotask(loosenIdle);
  }
}

function loosenIdle(): void {
  const buffer = idle?.deref();
  idle = buffer && new WeakRef(buffer);
}

/** Small memories that were given back. A new one, with its routines, costs as much as a fit of a few hundred rows. */
const spares: ArrayBuffer[] = [];
const [MOST_SPARES, MOST_SPARE_BYTES] = [3, 2 ** 24];

/** Arrays in WebAssembly memory of their own, for state that outlives a call. Models hold none. */
export function createWorkspace<L extends Layout>(layout: L): Workspace<L> {
  const bytes = sizeOf(layout);
  const index = spares.findLastIndex(({ byteLength }) => byteLength >= bytes);
  return index < 0
    ? place(layout, allocate(bytes), 0, false)
    : place(layout, spares.splice(index, 1)[0], 0, true);
}

/** Lets a later {@link createWorkspace} have the memory of this array, and of all the others in its workspace. */
export function releaseWorkspace(array: SimdArray): void {
  const buffer = array.buffer as ArrayBuffer;
  if (buffer.byteLength > MOST_SPARE_BYTES || spares.includes(buffer)) return;
  if (spares.push(buffer) > MOST_SPARES) spares.shift();
}

/** The memory behind an array, if it is from a workspace. */
export function memoryOf(array: SimdArray): WebAssembly.Memory | undefined {
  return memories.get(array.buffer);
}

function allocate(bytes: number): ArrayBuffer {
  if (bytes > MAX_WORKSPACE_BYTES) {
    throw new KernelkitError(
      'limit-exceeded',
      `This job needs ${(bytes / 2 ** 30).toFixed(1)} GB of working memory, and the limit is 4 GB. Use fewer rows or columns.`,
    );
  }
  // A memory never grows, so the arrays in it are never detached.
  const pages = Math.ceil(bytes / PAGE);
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  memories.set(memory.buffer, memory);
  return memory.buffer;
}

function bytesOf(slot: Slot): number {
  return Math.ceil((slot.length * slot.type.BYTES_PER_ELEMENT + SLACK) / LINE) * LINE;
}

function sizeOf(layout: Layout): number {
  let bytes = 0;
  for (const name in layout) bytes += bytesOf(layout[name]);
  return bytes;
}

function place<L extends Layout>(layout: L, buffer: ArrayBuffer, start: number, used: boolean): Workspace<L> {
  const arrays: Record<string, SimdArray> = {};
  let offset = start;
  for (const name in layout) {
    const slot = layout[name];
    const array = new slot.type(buffer, offset, slot.length);
    if (typeof slot.content !== 'string') array.set(slot.content);
    else if (slot.content === 'zeros' && used) array.fill(0);
    arrays[name] = array;
    offset += bytesOf(slot);
  }
  return arrays as Workspace<L>;
}
