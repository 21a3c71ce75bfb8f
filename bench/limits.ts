// npx tsx bench/limits.ts [PATTERN]
// Runs each exact kernel method at its limit, in a process with a cap on its memory, and checks its peak against the manual.
// The cap needs Linux's prlimit.
import { execFileSync } from 'node:child_process';
import { createRandom } from '../src/core/random.ts';
import {
  fitKernelPca,
  fitKernelRidge,
  fitSvm,
  gram,
  hsicTest,
  mmdTest,
  Table,
  testEffect,
} from '../src/index.ts';

interface Limit {
  rows: number;
  /** The manual's figure, in bytes for each pair of rows. */
  bytes: number;
  width?: number;
  run(data: Table, noise: Float64Array): unknown;
}

/** The cap also counts Node itself, and memory that is reserved but never touched. */
const RESERVED_BYTES = 600e6;

const groupsOf = (noise: Float64Array) => noise.map((value) => Math.sign(Math.round(value)));

const LIMITS: Record<string, Limit> = {
  gram: { rows: 15_000, bytes: 12, run: (data) => gram(data) },
  'gram, 120 columns': { rows: 15_000, bytes: 12, width: 120, run: (data) => gram(data) },
  fitKernelPca: { rows: 15_000, bytes: 8, run: (data) => fitKernelPca(data) },
  fitKernelRidge: {
    rows: 10_000,
    bytes: 16,
    run: (data, noise) => fitKernelRidge(data, noise, { rank: 'exact' }),
  },
  mmdTest: {
    rows: 10_000,
    bytes: 16,
    run: (data, noise) => mmdTest(data, groupsOf(noise), { permutations: 9 }),
  },
  'mmdTest, one large group': {
    rows: 10_000,
    bytes: 16,
    run: (data, noise) =>
      mmdTest(
        data,
        noise.map((_, row) => Math.min(7, row >> 3)),
        { permutations: 9 },
      ),
  },
  hsicTest: { rows: 10_000, bytes: 24, run: (data, noise) => hsicTest(data, noise, { permutations: 9 }) },
  testEffect: {
    rows: 10_000,
    bytes: 32,
    run: (data, noise) =>
      testEffect(data.withColumns(data.columns.map((column) => column.map(Math.exp))), groupsOf(noise), {
        geometry: 'radial',
        covariates: { size: data.column(0) },
        permutations: 9,
      }),
  },
  // Its figure is the default cache of 1,000 MB.
  fitSvm: {
    rows: 200_000,
    bytes: 0.025,
    width: 2,
    run: (data) =>
      fitSvm(
        data,
        data.column(0).map((x) => +(x > 1)),
        { rank: 'exact' },
      ),
  },
};

function measure({ rows, bytes, width = 8, run }: Limit): string[] {
  const random = createRandom(1);
  const [noise, ...columns] = Array.from({ length: width + 1 }, () =>
    new Float64Array(rows + 1).map(random.normal),
  );
  const attempt = (count: number) =>
    run(new Table(columns.map((column) => column.subarray(0, count))), noise.subarray(0, count));
  const start = performance.now();
  let refusal = '**not refused**';
  try {
    attempt(rows + 1);
  } catch {
    refusal = (performance.now() - start).toFixed(0);
  }
  const before = process.memoryUsage.rss();
  attempt(rows);
  const peak = 1024 * process.resourceUsage().maxRSS - before;
  return [rows, (bytes * rows ** 2) / 1e6, peak / 1e6].map((value) => value.toFixed(0)).concat(refusal);
}

const [pattern = '', child] = process.argv.slice(2);
if (child) console.log(`| ${[pattern, ...measure(LIMITS[pattern])].join(' | ')} |`);
else {
  console.log(
    '| Method | Rows | Stated MB | Peak MB | ms to refuse one row more |\n| --- | --: | --: | --: | --: |',
  );
  for (const name of Object.keys(LIMITS).filter((each) => new RegExp(pattern, 'i').test(each))) {
    const cap = Math.round(LIMITS[name].bytes * LIMITS[name].rows ** 2 + RESERVED_BYTES);
    const command = [process.execPath, ...process.execArgv, process.argv[1], name, 'child'];
    execFileSync('prlimit', [`--data=${cap}`, ...command], { stdio: 'inherit' });
  }
}
