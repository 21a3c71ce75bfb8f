// npx tsx bench/density-likelihood.ts [tuning]
// The held-out log-likelihood of the default density, less that of the plain Sheather-Jones estimate, on real columns.
// The default was designed on the `tuning` columns, and the others were scored afterwards.
import { randomFolds } from '../src/core/folds.ts';
import { gather } from '../src/core/table.ts';
import { type DensityModel, fitDensity } from '../src/index.ts';
import { readFileSheet } from '../src/io/node.ts';
import { deviationOf, extentOf, meanOf, momentsOf } from '../src/numeric/moments.ts';

const VEGA = 'node_modules/vega-datasets/data';
const SHARED = `${process.env.KERNELKIT_SHARED ?? '../shared'}/data`;

const tuning = {
  [`${VEGA}/movies.json`]: ['Production Budget', 'US Gross', 'IMDB Votes', 'IMDB Rating', 'Running Time min'],
  [`${VEGA}/seattle-weather.csv`]: ['precipitation', 'temp_max', 'wind'],
  [`${VEGA}/flights-5k.json`]: ['delay', 'distance'],
  [`${VEGA}/cars.json`]: ['Horsepower', 'Acceleration'],
  [`${SHARED}/tabular/faithful.csv`]: ['eruptions', 'waiting'],
  [`${SHARED}/tabular/pima.csv`]: [0, 4, 6, 7],
  [`${SHARED}/clustering/real/wholesale.csv`]: [2, 5],
  [`${VEGA}/gapminder-health-income.csv`]: ['income', 'population', 'health'],
  [`${VEGA}/birdstrikes.csv`]: ['Cost Total $', 'Speed IAS in knots'],
  [`${VEGA}/unemployment.tsv`]: ['rate'],
  [`${VEGA}/airports.csv`]: ['longitude'],
  [`${VEGA}/sp500-2000.csv`]: ['volume'],
  [`${SHARED}/tabular/california_housing.csv`]: [0, 4],
  [`${SHARED}/tabular/abalone.csv`]: [4],
  [`${SHARED}/tabular/galaxies.csv`]: [0],
  [`${SHARED}/tabular/breast_cancer.csv`]: [13],
  [`${SHARED}/tabular/concrete.csv`]: [1],
  [`${SHARED}/mixed/regression/ames.csv`]: ['Lot_Area', 'target'],
  [`${SHARED}/mixed/regression/white_wine.csv`]: [3, 4],
  [`${SHARED}/soil/meuse.csv`]: ['zinc'],
  [`${SHARED}/signals/foetal_ecg.csv`]: [1],
};

const heldOut = {
  [`${VEGA}/movies.json`]: ['US DVD Sales'],
  [`${VEGA}/political-contributions.json`]: ['Total_Receipts', 'Ending_Cash'],
  [`${VEGA}/disasters.csv`]: ['Deaths'],
  [`${VEGA}/stocks.csv`]: ['price'],
  [`${VEGA}/us-employment.csv`]: ['nonfarm_change'],
  [`${VEGA}/airports.csv`]: ['latitude'],
  [`${VEGA}/flights-airport.csv`]: ['count'],
  [`${VEGA}/penguins.json`]: ['Body Mass (g)'],
  [`${VEGA}/global-temp.csv`]: ['temp'],
  [`${SHARED}/tabular/california_housing.csv`]: [2],
  [`${SHARED}/tabular/banknote.csv`]: [2],
  [`${SHARED}/tabular/new_thyroid.csv`]: [3],
  [`${SHARED}/tabular/glass.csv`]: [6],
  [`${SHARED}/tabular/wine.csv`]: [12],
  [`${SHARED}/mixed/classification/credit.csv`]: ['Income', 'Assets'],
  [`${SHARED}/mixed/regression/sacramento.csv`]: ['target'],
  [`${SHARED}/clustering/quakes.csv`]: ['depth'],
  [`${SHARED}/soil/meuse.csv`]: ['lead'],
};

/** A density and a point mass are in different units, so zeros that are one are scored as a probability by both models. */
function scores(model: DensityModel, values: Float64Array, resolution: number): Float64Array {
  const logs = model.logPdf(values);
  if (resolution === 0) return logs;
  const [below, above] = model.cdf([-resolution / 2, resolution / 2]);
  return logs.map((log, i) => (values[i] === 0 ? Math.log(above - below) : log));
}

function compare(values: Float64Array): string[] {
  const whole = fitDensity(values);
  const resolution = whole.zeroShare && extentOf(values.filter((value) => value > 0)).min;
  const gains = new Float64Array(values.length);
  for (const { train, test } of randomFolds(values.length, 5, 0)) {
    const [own, plain] = [{}, { bandwidth: 'sheather-jones' as const }].map((options) =>
      scores(fitDensity(gather(values, train), options), gather(values, test), resolution),
    );
    for (const [i, row] of test.entries()) gains[row] = own[i] - plain[i];
  }
  // A negative value among others that pile up at zero has no likelihood at all, so it is counted apart.
  const impossible = gains.filter((gain) => gain === -Infinity).length;
  const moments = momentsOf(gains.filter(Number.isFinite));
  const modes = [whole, fitDensity(values, { bandwidth: 'sheather-jones' })].map(
    (model) => model.modes().length,
  );
  const error = deviationOf(moments) / Math.sqrt(values.length);
  return [
    values.length.toLocaleString('en'),
    whole.warp + (whole.zeroShare ? ', zeros' : ''),
    `${meanOf(moments).toFixed(3)} ± ${error.toFixed(3)}${impossible ? `, but −∞ for ${impossible}` : ''}`,
    modes.join(' / '),
  ];
}

console.log(
  '| Column | Values | Warp | Gain a value | Modes, default / plain |\n| --- | --: | --- | --: | --: |',
);
for (const [path, columns] of Object.entries<(string | number)[]>(
  process.argv[2] === 'tuning' ? tuning : heldOut,
)) {
  const sheet = await readFileSheet(path);
  for (const column of columns) {
    const field = typeof column === 'number' ? sheet.fields[column] : sheet.field(column);
    const cells = compare(field.numbers().filter((value) => !Number.isNaN(value)));
    console.log(`| ${[`${path.replace(/.*\/|\.\w+$/g, '')}: ${field.name}`, ...cells].join(' | ')} |`);
  }
}
