// All that the page can ask of its worker.
import { readingFlags } from '../../src/cli/framework/flags.ts';
import { withFlagNames } from '../../src/cli/framework/messages.ts';
import type { Plan, Progress } from '../../src/core/plan.ts';
import { listSheets } from '../../src/io/read.ts';
import { openRunner } from '../../src/parallel/runner.ts';
import { webThread } from '../../src/parallel/web-thread.ts';
import type { Call, FileRoles, Product, Typed } from '../call.ts';
import { grownFor } from './cluster-cuts.ts';
import { execute, type Run } from './execute.ts';
import { FileCache } from './file-cache.ts';
import { roleOf, rolesAmong } from './file-roles.ts';
import { outcomeOf } from './outcome.ts';
import { overviewOf } from './overview.ts';
import { type Display, drawForPage } from './pictures.ts';
import { fileOf } from './products.ts';

/** Milliseconds between reports of progress: ten a second look continuous. */
const PROGRESS_INTERVAL = 100;

const pool = openRunner(
  webThread,
  navigator.hardwareConcurrency,
  {},
  async () => (await import('../../src/parallel/tasks.ts')).tasks,
);
let cache = new FileCache([]);
/** The last run of each pane of the page, for drawing and downloading. */
const runs = new Map<string, { key: string; run: Run }>();
let job = new AbortController();
let listener: (progress: Progress) => void = () => {};
let reported = 0;

function onProgress(progress: Progress): void {
  if (performance.now() - reported < PROGRESS_INTERVAL && progress.fraction > 0) return;
  reported = performance.now();
  listener(progress);
}

const runPlan = <Result>(plan: Plan<Result>) => pool.run(plan, { signal: job.signal, onProgress });

async function recall(call: Call): Promise<Run> {
  const key = JSON.stringify(call);
  const known = [...runs.values()].find((each) => each.key === key);
  if (known) return known.run;
  const model = call.fit && (await recall(call.fit)).model;
  const clustering = grownFor(
    call,
    Array.from(runs.values(), ({ run }) => run),
  );
  return execute(call, cache, runPlan, { model, clustering });
}

async function runOf(pane: string, call: Call): Promise<Run> {
  job = new AbortController();
  const run = await recall(call);
  runs.set(`${pane} ${call.part}`, { key: JSON.stringify(call), run });
  return run;
}

export const engine = {
  open(files: File[], listen: typeof listener): void {
    cache = new FileCache(files, onProgress);
    listener = listen;
    runs.clear();
  },

  roleOf,
  rolesAmong,

  sheets: async (file: string) => listSheets(await cache.bytes(file), file),

  async describe(files: FileRoles, reading: Typed) {
    const reworded = (text: string) => withFlagNames(text, [...Object.keys(readingFlags), 'types']);
    try {
      const overview = await overviewOf(cache, files, reading);
      return { ...overview, notes: overview.notes.map(reworded) };
    } catch (error) {
      throw new Error(reworded((error as Error).message));
    }
  },

  run: async (pane: string, call: Call) => outcomeOf(await runOf(pane, call), cache),

  /** A call's figure. Drawing it again, at another size or in other colours, fits nothing. */
  async draw(pane: string, call: Call, display: Display): Promise<string | undefined> {
    return drawForPage(await runOf(pane, call), display);
  },

  download: async (pane: string, call: Call, product: Product) => fileOf(await runOf(pane, call), product),

  /** Ends the running job at its next pause. */
  abort: () => job.abort(),
};

export type Engine = typeof engine;
