// Measures one method in a process of its own, and prints the figures as JSON. Needs --expose-gc.
import { setTimeout } from 'node:timers/promises';
import { watchPeak } from '../harness/memory.ts';
import { BUDGET_MS, METHODS, prepare } from './methods.ts';
import { KINDS } from './tables.ts';

const REPEATS = 10;

/** MB that the heap, typed arrays and WebAssembly memories still hold after a collection. */
async function heldMb(): Promise<number> {
  for (let pass = 0; pass < 3; pass++) await setTimeout(10).then(gc);
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

const [name, factor] = process.argv.slice(2);
const { rows } = METHODS[name];
const job = prepare(name, 'ordinary', rows * Number(factor));
await heldMb();
const risenMb = watchPeak();
job.round();
const figures = { peakMb: risenMb(), ...job.time(BUDGET_MS) };

async function atUsualSize() {
  const before = await heldMb();
  for (let repeat = 0; repeat < REPEATS; repeat++) job.round();
  const keptMb = (await heldMb()) - before;
  const awkward = Object.keys(KINDS).slice(1);
  const kinds = awkward.map((kind) => ({ kind, ...prepare(name, kind, rows).time(BUDGET_MS / 4) }));
  return { keptMb, kinds, small: prepare(name, 'ordinary', 100).time(BUDGET_MS / 4) };
}

console.log(JSON.stringify({ ...figures, ...(factor === '1' && (await atUsualSize())) }));
