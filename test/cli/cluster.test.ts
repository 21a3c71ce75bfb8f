import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { families, generate } from '../../bench/clustering-sets.ts';
import { createRandom } from '../../src/core/random.ts';
import { adjustedRandIndex, Table } from '../../src/index.ts';
import { decodePng, encodePng } from '../../src/io/png.ts';
import { biomText } from '../support/biom.ts';
import { blobLabels, blobRows } from '../support/blobs.ts';
import { scratch } from '../support/cli.ts';

const rows = blobRows(240, 2, 9);
const points = { x: rows.map(([x]) => x), y: rows.map(([, y]) => y), kind: blobLabels(240) };

it('adds a column of clusters, aligned over rows that miss a value', () => {
  const dir = scratch({ 'a.csv': { ...points, x: points.x.with(4, null), kind: points.kind.with(7, null) } });
  const { columns, stderr } = dir.run('cluster a.csv --target kind --plot a.svg');
  expect(columns.cluster.map((label, row) => (label === null ? row : -1)).filter((row) => row >= 0)).toEqual([
    4,
  ]);
  expect(stderr).toMatch(
    /Found 3 clusters in x, y by the cluster tree.*set apart by.*adjusted Rand index 1\.000/s,
  );
  expect(dir.read('a.svg')).toContain('3 clusters');
});

it('scales columns in unlike units, despite an outlier, and saves the scaling with the model', () => {
  const noise = blobRows(240, 1, 0, 2).map(([value]) => 1e4 * value);
  const dir = scratch({ 'a.csv': { x: points.x.with(0, 1e7), y: points.y, noise } });
  const { columns } = dir.run('cluster a.csv --model m.json');
  expect(adjustedRandIndex(points.kind, columns.cluster)).toBeGreaterThan(0.95);
  expect(dir.run('apply m.json a.csv').columns.cluster).toEqual(columns.cluster);
});

it("takes a given radius in the file's units, and as the choice of method", () => {
  const dir = scratch({ 'a.csv': { x: points.x, y: points.y.map((y) => y / 100) } });
  const { json } = dir.run('cluster a.csv --radius 1.5 --min-points 4 --json');
  expect(json).toMatchObject({ method: 'dbscan', scale: 'none', radius: 1.5, minPoints: 4, clusters: 3 });
  expect(dir.fail('cluster a.csv --method mean-shift --radius 1')).toMatch(/--radius is for dbscan/);
});

it('finds clusters that are not round, and splits by a hyperplane when asked', () => {
  const { columns, truth } = generate(families.moons[0], 500, 1);
  const dir = scratch({ 'moons.csv': { x: columns[0], y: columns[1], truth }, 'a.csv': points });
  const { json } = dir.run('cluster moons.csv --target truth --json');
  expect(json.adjustedRandIndex).toBeGreaterThan(0.95);
  const split = dir.run('cluster a.csv --exclude kind --method hyperplane --json').json;
  expect(split.sizes.toSorted((a, b) => a - b)).toEqual([80, 160]);
});

it('segments a picture, and applies the clusters to one', () => {
  const channels = [0, 1, 2].map((j) => Float64Array.from(blobRows(600, 3, 20), (row) => 40 + 4 * row[j]));
  const dir = scratch({ 'a.png': encodePng({ width: 30, height: 20, pixels: new Table(channels) }) });
  dir.run('cluster a.png --output b.png --model m.json');
  dir.run('apply m.json a.png --output c.png');
  const { pixels, width } = decodePng(readFileSync(dir.path('b.png')));
  expect(width).toBe(30);
  expect(adjustedRandIndex(blobLabels(600), pixels.toRows().map(String))).toBe(1);
  expect(dir.read('c.png')).toBe(dir.read('b.png'));
});

it('leaves out a year and a flag, unless they are asked for', () => {
  const steps = { year: rows.map((_, row) => 2000 + (row % 7)), flag: rows.map((_, row) => row % 2) };
  const dir = scratch({ 'a.csv': { ...points, z: blobRows(240, 1, 9, 2).flat(), ...steps } });
  const { json } = dir.run('cluster a.csv --target kind --json');
  expect(json).toMatchObject({ columns: ['x', 'y', 'z'], clusters: 3 });
  expect(dir.run('cluster a.csv --columns x,y,flag --json').json.columns).toEqual(['x', 'y', 'flag']);
});

it('leaves out a running time, but not a duration', () => {
  const columnsWith = (time) =>
    scratch({ 'a.csv': { ...points, time } }).run('cluster a.csv --target kind --json').json.columns;
  expect(columnsWith(rows.map((_, row) => row / 8))).toEqual(['x', 'y']);
  expect(columnsWith(blobRows(240, 1, 9, 2).flat())).toEqual(['x', 'y', 'time']);
});

it('clusters the principal components of a wide table, and saves them with the model', () => {
  const wide = blobRows(150, 60, 9);
  const dir = scratch({
    'a.csv': Object.fromEntries(wide[0].map((_, j) => [`c${j}`, wide.map((row) => row[j])])),
  });
  const { columns, stderr } = dir.run('cluster a.csv --method mean-shift --model m.json --plot a.svg');
  expect(stderr).toMatch(/3 clusters.*on 16 principal components/);
  expect(adjustedRandIndex(blobLabels(150), columns.cluster)).toBeGreaterThan(0.95);
  expect(dir.run('apply m.json a.csv').columns.cluster).toEqual(columns.cluster);
  expect(dir.run('cluster a.csv --bandwidth 12 --json').json.components).toBeUndefined();
});

it('clusters the samples of a feature table by composition, whatever their depth', () => {
  const kinds = blobLabels(90);
  const random = createRandom(1);
  const samples = kinds.map((_, i) => `s${i}`);
  const features = ['a', 'b', 'c', 'd'];
  const counts = features.map((_, j) =>
    kinds.map((kind, i) => (1 + (i % 7) * 40) * ((kind === kinds[j] ? 200 : 10) + random.index(11))),
  );
  const dir = scratch({
    't.tsv': biomText({ features, samples, counts, lineages: features.map((name) => [`g__${name}`]) }),
    'm.csv': { id: samples, kind: kinds },
  });
  expect(dir.run('cluster t.tsv').stderr).toMatch(/^\d +30 +high b \(b\) \(8\d%, /m);
  const { json } = dir.run('cluster t.tsv --metadata m.csv --target kind --model m.json --json');
  expect(json).toMatchObject({ rows: 90, geometry: 'radial', clusters: 3 });
  expect(adjustedRandIndex(kinds, dir.run('apply m.json t.tsv').columns.cluster)).toBe(1);
  expect(dir.fail('cluster t.tsv --geometry clr --power 1')).toMatch(/radial for a power/);
});

it('gives exactly the clusters asked for, of a table or a picture, or says why not', () => {
  const ramp = new Table([new Float64Array(600).map((_, pixel) => pixel % 200)]);
  const dir = scratch({ 'a.csv': points, 'a.png': encodePng({ width: 30, height: 20, pixels: ramp }) });
  expect(new Set(dir.run('cluster a.csv --exclude kind --clusters 7').columns.cluster).size).toBe(7);
  dir.run('cluster a.png --clusters 5 --output b.png');
  expect(new Set(decodePng(readFileSync(dir.path('b.png'))).pixels.columns[0]).size).toBe(5);
  expect(dir.run('cluster a.png --output c.png').stderr).toMatch(
    /single peak, so they were cut into \d shades/,
  );
  expect(dir.fail('cluster a.png --clusters 201')).toMatch(
    /--clusters is 201, but there are only 200 distinct rows/,
  );
});

it.each(['cluster-tree', 'mean-shift', 'dbscan'])(
  'lists the flags of alternatives to %s, which give their counts',
  (method) => {
    const dir = scratch({ 'a.csv': { x: points.x, y: points.y.map((y) => 100 * y) } });
    const listed = [...dir.run(`cluster a.csv --method ${method}`).stderr.matchAll(/^(\d+) +\S+ +(--.*)$/gm)];
    expect(listed.length).toBeGreaterThan(0);
    for (const [, clusters, flags] of listed.slice(0, 2))
      expect(dir.run(`cluster a.csv ${flags} --json`).json.clusters).toBe(Number(clusters));
  },
);

it('names the line of a latitude past 90, and writes a fractional weight briefly', () => {
  const dir = scratch({
    'a.csv': { lat: points.x.with(3, 91), lon: points.y },
    'w.csv': { x: points.x, y: points.y, w: rows.map(() => 1 / 120) },
  });
  expect(dir.fail('cluster a.csv')).toMatch(/"lat" on line 5.* is 91/);
  expect(dir.run('cluster w.csv --weights w --method dbscan').stderr).toMatch(/and 0\.\d{1,4} points/);
});
