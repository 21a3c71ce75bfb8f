import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { Table } from '../../src/index.ts';
import { decodePng, encodePng } from '../../src/io/png.ts';
import { readRecording, writeRecording } from '../../src/io/recording/index.ts';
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

describe('ica on recordings', () => {
  const channel = (label, samples, rate = 100) => ({ label, unit: 'uV', rate, samples });
  const eeg = {
    channels: [
      ...x.map((samples, j) => channel(`EEG ${j}`, samples)),
      channel('Resp', x[0].subarray(0, 60), 10),
      channel(
        'Status',
        x[0].map((_, row) => row % 7),
      ),
    ],
    annotations: [{ onset: 1.5, duration: 2, text: 'eyes closed' }],
  };
  const open = (dir, name) => readRecording(readFileSync(dir.path(name)));

  it('cleans an EDF file, and another with the saved model, and changes nothing else', async () => {
    const dir = scratch({ 'a.edf': await writeRecording(eeg, 'edf') });
    expect(dir.fail('ica a.edf --output b.edf')).toMatch(/"Resp" at 10 Hz.*--columns/);
    const { json } = dir.run(
      'ica a.edf --exclude Resp --high-pass 1 --remove ic1 --output b.edf --model m.json --json',
    );
    expect(json.columns).toEqual(['EEG 0', 'EEG 1', 'EEG 2']);
    expect(json.sources[0]).toMatchObject({
      share: expect.any(Number),
      strongest: expect.arrayContaining(json.columns),
    });
    dir.run('apply m.json a.edf --remove 1 --output c.edf');
    dir.run(['apply', 'm.json', 'a.edf', '--remove', '', '--output', 'same.edf']);
    expect(readFileSync(dir.path('c.edf'))).toEqual(readFileSync(dir.path('b.edf')));
    expect(readFileSync(dir.path('same.edf'))).toEqual(readFileSync(dir.path('a.edf')));
    const [before, after] = [await open(dir, 'a.edf'), await open(dir, 'b.edf')];
    expect([after.channels.slice(3), after.annotations]).toEqual([before.channels.slice(3), eeg.annotations]);
    const { ic1 } = dir.run('apply m.json b.edf').columns;
    expectClose(
      ic1,
      ic1.map(() => 0),
      { absolute: 0.01 },
    );
  });

  it("writes the sources of a table as a sound at its clock's rate, and reads a sound", async () => {
    const dir = scratch({ 'ecg.csv': recording });
    dir.run('ica ecg.csv --output s.wav --model m.json');
    const { channels } = await open(dir, 's.wav');
    expect(channels.map(({ label, rate }) => `${label} ${rate}`)).toEqual(['ic1 250', 'ic2 250', 'ic3 250']);
    for (const { samples } of channels) expect(Math.max(...samples.map(Math.abs))).toBeCloseTo(0.891, 3);
    expect(dir.fail('apply m.json s.wav --inverse')).toContain('lost their scale');
    const { columns } = dir.run('ica s.wav');
    for (const source of sources) expect(bestMatch(source, Object.values(columns))).toBeGreaterThan(0.99);
  });

  it.each(['edf', 'wav'])('refuses a %s file that is cut short, and writes nothing', async (format) => {
    const bytes = await writeRecording({ ...eeg, channels: eeg.channels.slice(0, 3) }, format);
    const dir = scratch({ [`a.${format}`]: bytes.subarray(0, 3000) });
    expect(dir.fail(`ica a.${format} --output b.${format} --model m.json`)).toContain('is cut short');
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
