import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type Measurement, readDoubles } from './exchange.ts';
import type { Job, Peer } from './job.ts';

/** A workload is repeated for this long. One that takes up to five times as long still gets a second run. */
const BUDGET_MS = 1000;
const NOT_INSTALLED = 3;

const environment = {
  ...process.env,
  OMP_NUM_THREADS: '1',
  OPENBLAS_NUM_THREADS: '1',
  NUMBA_NUM_THREADS: '1',
  // Either of these would keep a peer's BLAS from choosing its fastest routines.
  OPENBLAS_CORETYPE: undefined,
  OPENBLAS_L2_SIZE: undefined,
};

type Result = (Measurement & { answer: Float64Array }) | undefined;

/** Times a peer's side of a job, or ours. Gives `undefined` for a peer that is not installed. */
export function measure(file: string, job: Job, peer: Peer | undefined, folder: string): Result {
  const { run } = peer ?? job;
  if (typeof run === 'string') return measureScript(run, folder);
  const command = [
    process.execPath,
    '--import',
    'tsx',
    'bench/harness/runner.ts',
    file,
    job.name,
    peer?.name ?? '',
  ];
  return firstThatRuns([command], folder);
}

/** Runs `'file.py:function'` or `'file.R:function'` of bench/peers/ on the inputs in a folder. */
export function measureScript(workload: string, folder: string): Result {
  const [script, name] = workload.split(':');
  const [programs, runner] = script.endsWith('.py')
    ? [process.env.BENCH_PYTHON ?? 'python3', 'runner.py']
    : [process.env.BENCH_RSCRIPT ?? 'Rscript', 'runner.R'];
  const commands = programs
    .split(delimiter)
    .map((path) => [path, `bench/harness/${runner}`, `bench/peers/${script}`, name]);
  return firstThatRuns(commands, folder);
}

function firstThatRuns(commands: string[][], folder: string): Result {
  for (const [program, ...rest] of commands) {
    const run = spawnSync(program, [...rest, folder, String(BUDGET_MS)], {
      env: environment,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    if (run.error || run.status === NOT_INSTALLED) continue;
    if (run.status !== 0) throw new Error(`${rest.join(' ')} failed:\n${run.stderr}`);
    const measurement = JSON.parse(readFileSync(join(folder, 'result.json'), 'utf8'));
    return { ...measurement, answer: readDoubles(join(folder, 'answer.f64')) };
  }
  return undefined;
}
