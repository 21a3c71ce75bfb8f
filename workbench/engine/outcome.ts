// What the page shows of a run.
import type { Alternative, ScoreRow, SourceSummary } from '../../src/analysis/index.ts';
import type { Summary } from '../../src/cli/framework/context.ts';
import { isFeatureTable } from '../../src/composition/features.ts';
import { type Call, type Product, productName } from '../call.ts';
import { type Excerpt, excerptOf } from './excerpt.ts';
import type { Run } from './execute.ts';
import type { FileCache } from './file-cache.ts';
import { downloadsOf } from './products.ts';
import { decisionsOf, programOf } from './program.ts';

/** The facts that the page reads. The others, some of them large, stay in the worker. */
interface Facts {
  sources?: SourceSummary[];
  alternatives?: Alternative[];
  /** The number of clusters, and those that the tree has. */
  clusters?: number;
  levels?: readonly { clusters: number }[];
  /** The settings that mean shift or DBSCAN tried, the chosen one first. */
  candidates?: readonly Record<string, number>[];
}

export interface Outcome extends Omit<Summary, 'facts'>, Facts {
  call: Call;
  /** The value that each option had in the end. */
  decided: Record<string, unknown>;
  /** The row of the table of scores that has the lowest held-out loss. */
  best?: number;
  excerpt?: Excerpt;
  drivers?: Excerpt;
  products: Product[];
  program: string;
}

/** The commands that add their results to the right of the table's own columns. */
const APPENDING = ['classify', 'regress', 'cluster', 'apply'];
/** A test's table is shown whole: 20 groups have 190 pairs. */
const TEST_ROWS = 250;

export async function outcomeOf(run: Run, cache: FileCache): Promise<Outcome> {
  const { call, context, tables } = run;
  const { facts, ...summary } = context.summary;
  const { sources, alternatives, clusters, levels, candidates } = facts as Facts;
  const [table, drivers] = (['output', 'drivers'] as const).map((each) =>
    tables.get(productName(call, each)),
  );
  const input = call.fit && table && (await cache.parse(call.file, context.reading)).whole;
  const transposed = input !== undefined && isFeatureTable(input);
  const own = new Set(input?.names ?? run.names);
  const results = APPENDING.includes(call.command) ? table?.[0].names.filter((name) => !own.has(name)) : [];
  const leading = [...(results ?? []), ...(results?.length ? [(call.fit ?? call).flags.target] : [])];
  const rows = call.command === 'test' ? TEST_ROWS : undefined;
  return {
    ...{ ...summary, call, sources, alternatives, clusters, levels, candidates },
    decided: decisionsOf(run),
    best: bestOf(facts.contenders as ScoreRow[] | undefined),
    excerpt: table && excerptOf(table, { leading, rows }),
    drivers: drivers && excerptOf(drivers, { rows }),
    products: await downloadsOf(run),
    program: programOf(run, transposed),
  };
}

function bestOf(rows: readonly ScoreRow[] = []): number | undefined {
  const losses = rows.map(({ scores }) => scores.logLoss ?? scores.rmse ?? Infinity);
  return rows.length > 1 ? losses.indexOf(Math.min(...losses.filter(Number.isFinite))) : undefined;
}
