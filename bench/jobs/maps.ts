import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createRandom } from '../../src/core/random.ts';
import { fitKriging, regress, rmse, saveModel, Table } from '../../src/index.ts';
import { maternField } from '../../test/oracles/kriging.ts';
import { gridOf, rasterBytes } from '../../test/support/rasters.ts';
import { runCommand } from '../harness/command.ts';
import { defineJob, type Work, within } from '../harness/job.ts';

const field = maternField(10, 0.5, 1);
const covariates = { a: (x: number) => Math.sin(x / 3), b: (x: number, y: number) => Math.cos((x + y) / 7) };

/** The columns x, y, a and b of some points in a square of side 100, and the surface there. */
function pointsAt(x: Float64Array, y: Float64Array): Float64Array[] {
  const [a, b] = Object.values(covariates).map((valueAt) => x.map((_, i) => valueAt(x[i], y[i])));
  return [x, y, a, b, x.map((_, i) => a[i] - b[i] + field(x[i], y[i]))];
}

function sitesOf(count: number): Float64Array[] {
  const random = createRandom(1);
  const [x, y] = [0, 1].map(() => new Float64Array(count).map(() => 100 * random.uniform()));
  return pointsAt(x, y).map((column, j) =>
    j === 4 ? column.map((value) => value + 0.5 * random.normal()) : column,
  );
}

function gridInputs(count: number, side: number) {
  const at = (index: number) => (100 * (index + 0.5)) / side;
  const cells = new Float64Array(side * side);
  const columns = pointsAt(
    cells.map((_, i) => at(i % side)),
    cells.map((_, i) => at(Math.floor(i / side))),
  );
  return { sites: sitesOf(count), cells: columns.slice(0, 4), truth: columns[4] };
}

const places = (columns: Float64Array[]) => new Table(columns.slice(0, 2));
const trend = (columns: Float64Array[]) => ({ covariates: new Table(columns.slice(2, 4)) });

export default [
  defineJob({
    name: 'Kriging with variances, 2,083 sites to 100,000 cells',
    inputs: () => gridInputs(2083, 316),
    run({ sites, cells }) {
      const model = fitKriging(places(sites), sites[4], trend(sites));
      return () => model.predictInterval(places(cells), trend(cells)).predicted;
    },
    peers: [
      {
        name: 'gstat, 40 neighbours',
        run: 'maps.R:gstat_grid',
        target: 10,
        agree(ours, theirs, { truth }) {
          const [own, other] = [rmse(truth, ours), rmse(truth, theirs)];
          return { ok: own <= other, note: `RMSE ${own.toFixed(3)}; its ${other.toFixed(3)}` };
        },
      },
    ],
  }),
  defineJob({
    name: 'Kriging with a given covariance, all of 500 sites to 2,500 cells',
    inputs: () => gridInputs(500, 50),
    run:
      ({ sites, cells }) =>
      () => {
        const covariance = { sill: 1, range: 10, nugget: 0.25, smoothness: 1.5 } as const;
        const model = fitKriging(places(sites), sites[4], { ...trend(sites), covariance, neighbours: 'all' });
        return [model.predict(places(cells), trend(cells)), model.variance(places(cells), trend(cells))];
      },
    peers: [{ name: 'gstat', run: 'maps.R:gstat_given', agree: within(1e-8) }],
  }),
  defineJob({
    name: 'Kriging, fit on 100,000 sites (target: 30 s)',
    slow: true,
    inputs: () => ({ sites: sitesOf(100_000) }),
    run:
      ({ sites }) =>
      () => [fitKriging(places(sites), sites[4], trend(sites)).variogram.range],
    peers: [],
  }),
  defineJob({
    name: 'Kriging, apply to rasters of 4,000 × 4,000 (target: 500 MB)',
    slow: true,
    async inputs(folder) {
      const table = new Table(sitesOf(2083), ['x', 'y', 'a', 'b', 'z']);
      const { model } = regress(table, 'z', { coordinates: ['x', 'y'], method: 'kriging' });
      await writeFile(join(folder, 'model.json'), saveModel(model));
      for (const [name, valueAt] of Object.entries(covariates))
        await writeFile(
          join(folder, `${name}.tif`),
          await rasterBytes(gridOf(4000, 4000, { top: 100, cell: 0.025 }), { [name]: valueAt }),
        );
      return { folder };
    },
    run({ folder }) {
      const [model, a, b, map] = ['model.json', 'a.tif', 'b.tif', 'map.tif'].map((name) =>
        join(folder, name),
      );
      const work: Work = () => {
        work.peakMb = runCommand(['apply', model, a, b, '--output', map, '--threads', '1']).peakMb;
        return [];
      };
      return work;
    },
    peers: [],
  }),
];
