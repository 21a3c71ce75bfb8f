import { KernelkitError, showAll } from '../core/errors.ts';
import { toSheet } from '../io/sheet.ts';
import { type DensityGrid2dOptions, densityGrid2d } from '../smoothing/density-grid-2d.ts';
import { type CurveContext, splitRows } from './curves.ts';
import { brief, counted } from './messages.ts';

/** `density --joint`: the density of two columns together, on a grid. */
export async function writeJointDensity(context: CurveContext, options: DensityGrid2dOptions): Promise<void> {
  const rows = context.select(await context.read(), { roles: [context.flags.weights], complete: true });
  const { names, columns, rowCount } = rows.data;
  if (names.length !== 2) {
    throw new KernelkitError(
      'invalid-option',
      `--joint takes two columns, but got ${showAll(names)}. Choose them with --columns.`,
    );
  }
  const [{ weights }] = splitRows(context, rows);
  const grid = densityGrid2d(columns[0], columns[1], { ...options, weights, size: context.flags.size });
  const { x, y, density, bandwidth } = grid;
  context.warn(...grid.warnings);
  await context.plot((plots) => plots.plotDensity2d(grid, { names, points: columns }));
  const points = toSheet({ [names[0]]: density.map((_, at) => x[at % x.length]) });
  await context.write(
    points.append({ [names[1]]: density.map((_, at) => y[Math.floor(at / x.length)]), density }),
  );
  context.report(
    { rows: rowCount, columns: names, bandwidth },
    `Joint density of ${counted(rowCount, 'row')}, with bandwidths ${names.map((name, j) => `${brief(bandwidth[j])} for ${name}`).join(' and ')}.`,
  );
}
