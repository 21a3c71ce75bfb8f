// All that the page can ask of its worker.
import type { Summary } from '../../src/cli/framework/context.ts';
import { readingFlags } from '../../src/cli/framework/flags.ts';
import { withFlagNames } from '../../src/cli/framework/messages.ts';
import type { Plan, Progress } from '../../src/core/plan.ts';
import { writeBatches } from '../../src/io/write.ts';
import { openRunner } from '../../src/parallel/runner.ts';
import { webThread } from '../../src/parallel/web-thread.ts';
import { type Call, commandLine, type Product, productName, type Typed } from '../call.ts';
import { execute, parseFlags, type Run } from './execute.ts';
import { FileCache } from './file-cache.ts';
import { type Excerpt, excerptOf, overviewOf } from './overview.ts';
import { type Display, drawFile, drawForPage } from './pictures.ts';
import { programOf } from './program.ts';

/** What the page shows of a run. */
export interface Outcome extends Summary {
  call: Call;
  excerpt: Excerpt;
  products: Product[];
  commandLine: string;
  program: string;
  svg?: string;
}

const PROGRESS_INTERVAL = 100;
/** The facts that the page reads. The others, some of them large, stay here. */
const FACTS_SHOWN = ['alpha', 'method', 'geometry', 'scale', 'candidates'];

const pool = openRunner(
  webThread,
  navigator.hardwareConcurrency,
  {},
  async () => (await import('../../src/parallel/tasks.ts')).tasks,
);
let cache = new FileCache([], onProgress);
/** The last run of each pane of the page, for redrawing and downloading. */
const runs = new Map<string, { key: string; run: Run }>();
let job = new AbortController();
let listener: (progress: Progress) => void = () => {};
let reported = 0;

function onProgress(progress: Progress): void {
  if (performance.now() - reported < PROGRESS_INTERVAL && progress.fraction > 0) return;
  reported = performance.now();
  listener(progress);
}

async function runOf(pane: string, call: Call): Promise<Run> {
  job = new AbortController();
  const key = JSON.stringify(call);
  const known = [...runs.values()].find((each) => each.key === key);
  const runPlan = <Result>(plan: Plan<Result>) => pool.run(plan, { signal: job.signal, onProgress });
  const run = known?.run ?? (await execute(call, cache, { run: runPlan }));
  runs.set(pane, { key, run });
  return run;
}

export const engine = {
  open(files: File[], listen: typeof listener): void {
    cache = new FileCache(files, onProgress);
    listener = listen;
    runs.clear();
  },

  async describe(file: string, reading: Typed, metadata: string | undefined) {
    const reworded = (text: string) => withFlagNames(text, Object.keys(readingFlags));
    try {
      const { whole } = await cache.parse(file, parseFlags(readingFlags, reading));
      const overview = overviewOf(whole, metadata ? (await cache.parse(metadata)).whole : undefined);
      return { ...overview, notes: overview.notes.map(reworded) };
    } catch (error) {
      throw new Error(reworded((error as Error).message));
    }
  },

  /** Runs a call, and draws its figure if there is a `display` for it. */
  async run(pane: string, call: Call, display?: Display): Promise<Outcome> {
    const run = await runOf(pane, call);
    const { batches, model, drawing, context } = run;
    const { facts, ...summary } = context.summary;
    return {
      ...summary,
      facts: Object.fromEntries(FACTS_SHOWN.map((name) => [name, facts[name]])),
      call,
      excerpt: excerptOf(batches),
      products: [...(['output', model && 'model', drawing && 'plot'].filter(Boolean) as Product[])],
      commandLine: commandLine(run.call),
      program: programOf(run),
      svg: display && drawing && (await drawForPage(drawing, display)),
    };
  },

  /** Only the figure of a quick call, whose table is never computed. */
  async draw(call: Call, display: Display): Promise<Pick<Outcome, 'svg'>> {
    const { drawing } = await execute(call, cache, { run: pool.run, writeTable: async () => {} });
    return { svg: drawing && (await drawForPage(drawing, display)) };
  },

  /** One of a call's files, with the bytes that the command line would write. */
  async download(pane: string, call: Call, product: Product): Promise<File> {
    const run = await runOf(pane, call);
    const parts: BlobPart[] = [];
    if (product === 'plot' && run.drawing) parts.push(await drawFile(run.drawing));
    else if (product === 'output')
      for await (const chunk of writeBatches(run.batches)) parts.push(chunk.slice());
    else if (run.model) parts.push((await import('../../src/core/model-file.ts')).saveModel(run.model), '\n');
    return new File(parts, productName(call, product));
  },

  /** Ends the running job at its next pause. */
  abort: () => job.abort(),
};

export type Engine = typeof engine;
