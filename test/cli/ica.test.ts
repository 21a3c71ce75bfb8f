import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { Table } from '../../src/index.ts';
import { decodePng, encodePng } from '../../src/io/png.ts';
import { scratch } from '../support/cli.ts';
import { expectClose } from '../support/expect.ts';
import { blendedSources, correlation } from '../support/pursuit.ts';

const { x, sources } = blendedSources(600, 3, 1);
const recording = { time: x[0].map((_, row) => row / 250), a: x[0], b: x[1], c: x[2] };
const bestMatch = (source, found) => Math.max(...found.map((each) => Math.abs(correlation(source, each))));

describe('ica on a table', () => {
  it('leaves the clock out, finds the sources, and saves a model that gives the channels back', () => {
    const dir = scratch({ 'ecg.csv': recording });
    const { columns, stdout, stderr } = dir.run('ica ecg.csv --model ica.json --plot sources.svg');
    expect(Object.keys(columns)).toEqual(['time', 'ic1', 'ic2', 'ic3']);
    expect(stderr).toContain('Took "time" as the clock');
    for (const source of sources) expect(bestMatch(source, Object.values(columns))).toBeGreaterThan(0.99);
    expect(dir.read('sources.svg')).toContain('ic3, negentropy');
    const back = dir.run('apply ica.json - --inverse', stdout).columns;
    expectClose([back.a, back.b, back.c], x, { absolute: 1e-9 });
  });

  it('removes sources from the channels, and keeps a row with a gap in its place', () => {
    const dir = scratch({ 'ecg.csv': { ...recording, b: Array.from(x[1]).with(5, null) } });
    const { columns } = dir.run('ica ecg.csv --remove IC1,2,ic3');
    expect(Object.keys(columns)).toEqual(['time', 'a', 'b', 'c']);
    expect(columns.a[5]).toBeNull();
    expect(columns.a[6]).toBeCloseTo(columns.a[7], 9);
    expect(dir.fail('ica ecg.csv --remove ic4')).toContain('"ic4"');
  });
});

describe('ica on pictures', () => {
  const [width, height] = [60, 40];
  const random = createRandom(1);
  const patches = (side) => {
    const levels = Array.from({ length: 100 }, () => 255 * random.uniform());
    const patchOf = (pixel) => 10 * Math.floor(pixel / width / side) + Math.floor((pixel % width) / side);
    return new Float64Array(width * height).map((_, pixel) => levels[patchOf(pixel)]);
  };
  const layers = [patches(7), patches(11)];
  const blend = (share) => {
    const levels = layers[0].map((level, pixel) => share * level + (1 - share) * layers[1][pixel]);
    return encodePng({ width, height, pixels: new Table([levels]) });
  };

  it('writes each layer the right way up', () => {
    const dir = scratch({ 'a.png': blend(0.7), 'b.png': blend(0.4) });
    dir.run('ica a.png b.png --output layer.png --model m.json');
    dir.run('apply m.json a.png b.png --output again.png');
    expect(readFileSync(dir.path('again-ic2.png'))).toEqual(readFileSync(dir.path('layer-ic2.png')));
    const found = [1, 2].map((k) => decodePng(readFileSync(dir.path(`layer-ic${k}.png`))).pixels.columns[0]);
    for (const layer of layers) {
      expect(Math.max(...found.map((each) => correlation(layer, each)))).toBeGreaterThan(0.99);
    }
  });

  it('refuses blends of different sizes, and a layer that would replace an input', () => {
    const small = encodePng({ width: 1, height: 1, pixels: new Table([Float64Array.of(0)]) });
    const dir = scratch({ 'a.png': blend(0.7), 'b-ic1.png': blend(0.4), 'small.png': small });
    expect(dir.fail('ica a.png small.png --output layer.png')).toContain('small.png is 1 × 1');
    expect(dir.fail('ica a.png b-ic1.png --output b.png')).toContain('b-ic1.png');
  });
});
