import { describe, expect, it } from 'vitest';
import { directKriging, exactSurveys, maternField, survey } from '../../test/oracles/kriging.ts';
import { expectClose, expectRefusal } from '../../test/support/expect.ts';
import { createRandom, sequence } from '../core/random.ts';
import { Table } from '../core/table.ts';
import { EARTH_RADIUS } from '../numeric/sphere.ts';
import { fitKriging } from './index.ts';

const fit = ({ x, y, h, z }, options = {}) => fitKriging({ x, y }, z, { covariates: { h }, ...options });
const rowsOf = ({ x, y, h }) => Array.from(x, (_, i) => [x[i], y[i], h[i]]);
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const rmse = (a, b) => Math.sqrt(mean(a.map((value, i) => (value - b[i]) ** 2)));
const coverage = (z, { lower, upper }) => mean(z.map((value, i) => value >= lower[i] && value <= upper[i]));
const mapColumns = (data, change) =>
  Object.fromEntries(Object.entries(data).map(([name, column]) => [name, change(column)]));
const rough = maternField(10, 0.5, 1);

describe('with a given covariance', () => {
  const i = Array.from({ length: 30 }, (_, k) => k + 1);
  const [x, y, h] = [
    i.map((k) => (37 * k) % 101),
    i.map((k) => (7 * k * k) % 89),
    i.map((k) => (13 * k) % 17),
  ];
  const z = i.map(
    (k, row) => Math.sin(x[row] / 20) + Math.cos(y[row] / 15) + h[row] / 10 + ((5 * k) % 7) / 10,
  );
  const points = { x: [12.5, 150], y: [40.5, -20], h: [3, 30] };

  // From krige(z ~ h, model = vgm(2, "Mat", 25, 0.3, kappa)) of R's gstat: two predictions, two variances.
  it.each([
    [0.5, [0.2471009200785, 3.408931840506, 0.9322752422328, 3.275822462751]],
    [1.5, [0.3191253829593, 3.541566898168, 0.4543466352639, 2.849766077044]],
    [2.5, [0.5535012960793, 3.492881883661, 0.3907570016148, 2.511553991957]],
  ])('matches gstat at smoothness %d', (smoothness, expected) => {
    const model = fit({ x, y, h, z }, { covariance: { sill: 2, range: 25, nugget: 0.3, smoothness } });
    expectClose([model.predict(points), model.variance(points)], expected, { absolute: 1e-9 });
  });

  it('matches gstat under anisotropy, and without a nugget passes through the data', () => {
    const model = fitKriging({ x, y }, z, {
      covariance: { sill: 2, range: 25, anisotropy: { angle: 30, ratio: 0.5 } },
    });
    const expected = [0.9202040993878, 1.305867796887, 0.6189144421659, 2.249712164276];
    expectClose([model.predict(points), model.variance(points)], expected, { absolute: 1e-9 });
    expectClose([model.predict({ x, y }), model.variance({ x, y })], [z, z.map(() => 0)], { absolute: 1e-9 });
  });

  it.each([1, 2, 3])('solves the bordered equations, with repeated sites (seed %d)', (seed) => {
    const [data, fresh] = [survey(35 + seed, rough, 0.5, seed), survey(9, rough, 0.5, 9)];
    for (const row of [5, 6, 20]) [data.x[row], data.y[row]] = [data.x[row % 2], data.y[row % 2]];
    const covariance = { sill: 1.3, range: 7 * seed, nugget: 0.2, smoothness: seed - 0.5 };
    const model = fit(data, { covariance });
    const direct = rowsOf(fresh).map((point) => directKriging(rowsOf(data), data.z, covariance, point));
    expectClose(
      model.predict(fresh),
      direct.map(([value]) => value),
      { absolute: 1e-9 },
    );
    expectClose(
      model.variance(fresh),
      direct.map(([, variance]) => variance),
      { absolute: 1e-9 },
    );
    expect(model.sites.rowCount).toBe(data.x.length - 3);
  });

  it('measures longitude and latitude on the sphere, across the date line and in either order', () => {
    const data = survey(30, rough, 0.5, 4);
    const [lon, lat] = [data.x.map((value) => 130 + value), data.y.map((value) => 40 + value / 2)];
    const sinHalf = (degrees) => Math.sin((degrees * Math.PI) / 360);
    const haversine = (a, b) =>
      sinHalf(a[1] - b[1]) ** 2 +
      sinHalf(180 - 2 * a[1]) * sinHalf(180 - 2 * b[1]) * sinHalf(a[0] - b[0]) ** 2;
    const covariance = { sill: 1, range: 900, nugget: 0.1 };
    const rows = Array.from(lon, (_, row) => [lon[row], lat[row]]);
    const expected = directKriging(
      rows,
      data.z,
      covariance,
      [181, 70],
      (a, b) => 2 * EARTH_RADIUS * Math.sqrt(haversine(a, b)),
    );
    const model = fitKriging({ lat, lon: lon.map((value) => (value > 180 ? value - 360 : value)) }, data.z, {
      covariance,
    });
    expect([model.metric, model.coordinates]).toEqual(['great-circle', ['lon', 'lat']]);
    expectClose([model.predict({ lon: -179, lat: 70 }), model.variance([[70, 181]])], expected, {
      absolute: 1e-9,
    });
    expectRefusal(() => model.predict({ lon: 0, lat: 95 }), 'out-of-range', /Row 1 of column "lat" is 95/);
  });

  it('loses next to nothing by using only the nearest sites', () => {
    const [data, fresh] = [survey(700, rough, 0.5, 1), survey(300, rough, 0.5, 2)];
    const covariance = { sill: 1, range: 10, nugget: 0.25 };
    const [local, all] = [undefined, 'all'].map((neighbours) => fit(data, { covariance, neighbours }));
    expect([local.neighbours, all.neighbours]).toEqual([80, 700]);
    expect(rmse(local.predict(fresh), all.predict(fresh))).toBeLessThan(0.01);
    expectClose(local.variance(fresh), all.variance(fresh), { relative: 0.01 });
  });
});

describe('with a fitted covariance', () => {
  const [data, fresh] = exactSurveys(2200, 1200, { sill: 1, range: 10, nugget: 0.25 }, 1);
  const model = fit(data);

  it('finds the trend and the variogram, and its intervals cover', () => {
    const { sill, range, nugget, smoothness, lags } = model.variogram;
    expect(smoothness).toBe(0.5);
    expectClose([sill, range, nugget], [1, 10, 0.25], { relative: 0.35 });
    expectClose(lags.at(-1).semivariance, 1.25, { relative: 0.3 });
    expect(model.coefficients.h).toBeCloseTo(2, 1);
    expectClose(coverage(fresh.z, model.predictInterval(fresh)), 0.9, { absolute: 0.03 });
    expectClose(coverage(fresh.z, model.predictInterval(fresh, { level: 0.5 })), 0.5, { absolute: 0.05 });
  });

  it('has intervals that cover with only 30 sites', () => {
    const shares = Array.from({ length: 60 }, (_, seed) => {
      const [few, others] = exactSurveys(90, 30, { sill: 1, range: 15, nugget: 0.2 }, seed);
      return coverage(others.z, fit(few).predictInterval(others));
    });
    expectClose(mean(shares), 0.9, { absolute: 0.03 });
  });

  it('gives a point the same bits in any batch, however far the others lie', () => {
    const points = mapColumns(fresh, (column) => column.with(0, 1e300));
    const { predicted, upper } = model.predictInterval(points);
    expect(predicted).toEqual(model.predict(points));
    for (const row of [0, 1, 77, 999]) {
      const alone = model.predictInterval(mapColumns(points, (column) => [column[row]]));
      expect([alone.predicted[0], alone.upper[0]]).toEqual([predicted[row], upper[row]]);
    }
    expect(model.predict({ x: -1e300, y: 5, h: 0 })[0]).toBeCloseTo(model.intercept, 12);
  });

  it('does not depend on the order of the rows', () => {
    const order = createRandom(3).shuffle(sequence(1200));
    const shuffled = fit(mapColumns(data, (column) => Float64Array.from(order, (row) => column[row])));
    expectClose(shuffled.predict(fresh), model.predict(fresh), { absolute: 1e-6 });
  });

  it('finds a smooth field, and the direction of a stretched one', () => {
    const smooth = maternField(5, 2.5, 2);
    const { smoothness, anisotropy } = fit(
      survey(500, (x, y) => smooth((x + y) / 4, x - y), 0.02, 1),
    ).variogram;
    expect(smoothness).toBe(2.5);
    expectClose([anisotropy.angle, anisotropy.ratio], [45, 0.25], { relative: 0.2 });
  });

  it('keeps its nugget when rows are copied, or repeats differ by far less than it', () => {
    const [few, random] = [survey(300, rough, 0.7, 3), createRandom(1)];
    const { nugget } = fit(few).variogram;
    for (const error of [0, 0.01]) {
      const twice = mapColumns(few, (column) => Float64Array.of(...column, ...column));
      twice.z = twice.z.map((value) => value + error * random.normal());
      expectClose(fit(twice).variogram.nugget, nugget, { relative: 0.05 });
    }
  });

  it('learns a covariate that varies only within sites', () => {
    const profiles = mapColumns(survey(40, rough, 0, 3), (column) => Float64Array.of(...column, ...column));
    const random = createRandom(2);
    const depth = profiles.x.map((_, row) => (row < 40 ? 10 : 30));
    const z = depth.map(
      (value, row) => rough(profiles.x[row], profiles.y[row]) - value / 10 + 0.1 * random.normal(),
    );
    expect(fit({ ...profiles, h: depth, z }).coefficients.h).toBeCloseTo(-0.1, 2);
  });

  it('is not harmed by covariates that are constant, collinear or more than the sites', () => {
    const [few, fresh] = [survey(60, rough, 0.5, 5), survey(1000, rough, 0.5, 2)];
    const widen = ({ x, y, h }, random) => {
      const noise = Array.from({ length: 80 }, () => h.map(random.normal));
      const columns = [x, y, h, h.map((value) => 2 * value), h.map(() => 1), ...noise];
      return new Table(columns, ['x', 'y', ...columns.slice(2).map((_, j) => `c${j}`)]);
    };
    const table = widen(few, createRandom(1));
    const wide = fit(few, { covariates: new Table(table.columns.slice(2), table.names.slice(2)) });
    const result = wide.predictInterval(widen(fresh, createRandom(2)));
    expect(rmse(result.predicted, fresh.z)).toBeLessThan(
      0.85 *
        rmse(
          fresh.z.map(() => mean(few.z)),
          fresh.z,
        ),
    );
    expect(coverage(fresh.z, result)).toBeGreaterThan(0.8);
  });

  it('fits an exact trend, a noiseless surface and a transect', () => {
    const { x, y, h } = survey(100, rough, 0, 1);
    expectClose(fit({ x, y, h, z: h.map((value) => 2 * value) }).predict({ x: 5, y: 5, h: 1 }), 2, {
      absolute: 1e-5,
    });
    const wave = x.map((value) => Math.sin(value / 10));
    expectClose(fitKriging({ x, y }, wave).predict({ x: 50, y: 50 }), Math.sin(5), { absolute: 0.01 });
    expectClose(fitKriging(x, wave).predict([50]), Math.sin(5), { absolute: 0.001 });
  });

  it('refuses what it cannot use', () => {
    const { x, y, h, z } = survey(20, rough, 0.5, 1);
    expectRefusal(() => fitKriging({ x, y, h }, z), 'invalid-data', /two columns/);
    expectRefusal(() => fitKriging({ x: x.map((_, row) => row % 4) }, z), 'insufficient-data', /got 4/);
    expectRefusal(
      () =>
        fitKriging(
          { x, y },
          z.map(() => 1),
        ),
      'insufficient-data',
      /every row/,
    );
    expectRefusal(() => fitKriging({ x, y }, z, { covariates: [1, 2] }), 'invalid-data', /covariates/);
    expectRefusal(() => fitKriging({ x, y }, z, { covariance: { sill: 1 } }), 'invalid-option', /range/);
    expectRefusal(() => model.predict([[1, 2]]), 'column-mismatch', /"h" .* covariates/);
  });
});
