import type { Data } from '../core/columns.ts';
import type { Decision } from '../core/decisions.ts';
import { showAll } from '../core/errors.ts';
import { type Plan, runPlan } from '../core/plan.ts';
import type { Scan } from '../schema/scan.ts';
import { type Selection, type SelectOptions, select } from '../schema/select.ts';
import { type Sheet, stackSheets } from '../schema/sheet.ts';
import { widthsOf } from '../smoothing/curve-points.ts';
import { DensityModel } from '../smoothing/density.ts';
import { warningsOf } from './curves/groups.ts';
import { tableOf } from './curves/table.ts';
import { decisionsOf } from './decisions.ts';
import { type DensityAnalysisOptions, readDensityOptions } from './density/options.ts';
import { DensityRows, type FittedDensity } from './density/rows.ts';

export type { DensityAnalysisOptions };

export interface DensityCurve extends FittedDensity {
  /** The modes that stand out, and the bandwidth in data units at each. */
  modes: Float64Array;
  widths: Float64Array;
}

export interface DensityAnalysis {
  /** One for each column and group. */
  curves: DensityCurve[];
  /** The curves as a table of points, in batches. A density along dates is per day. */
  tables(warn?: (sentence: string) => void): Generator<Sheet>;
  /** The number of those batches. */
  tableCount: number;
  decisions: Decision[];
  warnings: string[];
}

/** A mode is listed if it stands out by this share of the highest peak, as it must to be seen in a picture. */
const PROMINENCE = 0.05;
/** Columns in one batch of the table. */
const BATCH = 64;

/**
 * Estimates the density of each numeric column of any table, by group if asked.
 *
 * @example density(penguins, { columns: ['mass'], by: 'species' }).curves[0].modes
 */
export function density(data: Data, options: DensityAnalysisOptions = {}): DensityAnalysis {
  return runPlan(planDensity(data, options));
}

export function* planDensity(data: Data, options: DensityAnalysisOptions = {}): Plan<DensityAnalysis> {
  const gathered = new DensityRows(readDensityOptions(options));
  const rows = select(data, densitySelection(options));
  gathered.add(rows);
  const analysis = yield* planAnalysis(gathered, rows, options);
  return { ...analysis, warnings: [...rows.warnings, ...analysis.warnings] };
}

export function densitySelection({
  columns,
  exclude,
  types,
  by,
  weights,
}: DensityAnalysisOptions): SelectOptions {
  return { columns, exclude, types, roles: [by, weights], complete: 'roles' };
}

/**
 * As {@link density}, for a table of any size in batches. It is read once, into summaries. Only if those prove too
 * coarse for a bandwidth is it read again, and its values held.
 */
export async function densityScan(
  input: Scan,
  options: DensityAnalysisOptions,
  run: <Result>(plan: Plan<Result>) => Result | Promise<Result> = runPlan,
): Promise<DensityAnalysis> {
  const settings = readDensityOptions(options);
  for (let holdAll = false; ; holdAll = true) {
    const gathered = await input.fold(
      () => new DensityRows(settings, holdAll),
      (all, rows) => all.add(rows),
    );
    const analysis = await run(planAnalysis(gathered, input.last, options));
    if (gathered.served) return { ...analysis, warnings: [...input.warnings, ...analysis.warnings] };
  }
}

function* planAnalysis(
  gathered: DensityRows,
  rows: Selection,
  options: DensityAnalysisOptions,
): Plan<DensityAnalysis> {
  const { columns: _, exclude, types, ...settings } = readDensityOptions(options);
  const columns = yield* gathered.fit();
  // A model keeps the tables of its sums. Of very many, only copies are evaluated, so that those are let go.
  const evaluated = (curve: FittedDensity) =>
    columns.length > BATCH ? { ...curve, model: new DensityModel(curve.model.toState()) } : curve;
  const curves: DensityCurve[] = [];
  for (const [j, own] of columns.entries()) {
    yield { stage: 'Finding modes', fraction: j / columns.length };
    for (const curve of own) {
      const { model } = evaluated(curve);
      const modes = model.modes({ prominence: PROMINENCE });
      curves.push({ ...curve, modes, widths: widthsOf(model, modes) });
    }
  }
  const heightsAt = ({ model, axis }: FittedDensity, points: Float64Array) => ({
    density: model.pdf(points).map((height) => height * axis.unit),
  });
  const { chosen, reasons } = choicesIn(curves, options);
  return {
    curves,
    *tables(warn) {
      const layout = { ...settings, labelled: columns.length > 1, warn };
      for (let first = 0; first < columns.length; first += BATCH)
        yield stackSheets(
          columns.slice(first, first + BATCH).map((own) => tableOf(own.map(evaluated), heightsAt, layout)),
        );
    },
    tableCount: Math.ceil(columns.length / BATCH),
    decisions: [...rows.decisions, ...decisionsOf({ ...settings, ...chosen }, options, reasons)],
    warnings: [...gathered.warnings, ...warningsOf(curves)],
  };
}

/** What the data chose. Where several curves each chose for themselves, the option stays open. */
function choicesIn(curves: readonly FittedDensity[], options: DensityAnalysisOptions) {
  const chosen: DensityAnalysisOptions = {};
  const reasons: Record<string, string> = {};
  const namesOf = (test: (model: DensityModel) => unknown) => [
    ...new Set(curves.filter(({ model }) => test(model)).map(({ axis }) => axis.name)),
  ];
  const [warped, inflated] = [namesOf(({ warp }) => warp !== 'none'), namesOf(({ zeroShare }) => zeroShare)];
  const only = curves.length === 1 ? curves[0].model : undefined;
  if ((options.warp ?? options.bandwidth ?? 'auto') === 'auto') {
    chosen.warp = only?.warp ?? 'auto';
    if (warped.length > 0)
      reasons.warp = `Kernels widen in the long tail of ${showAll(warped)}, which predicts held-out values better. For one width, pass warp: "none".`;
  }
  if (options.zeroInflated === undefined && inflated.length > 0) {
    chosen.zeroInflated = only && true;
    reasons.zeroInflated = `The zeros of ${showAll(inflated)} are a point mass, and the curve has the rest of the area. To smooth them too, pass zeroInflated: false.`;
  }
  return { chosen, reasons };
}
