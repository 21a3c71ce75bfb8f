import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { expect, it } from 'vitest';
import { fitKdi, saveModel } from '../src/index.ts';

/** One function as an application's bundler would give it, and the gzipped size of that bundle. */
async function bundle(name) {
  const entry = {
    name: 'entry',
    resolveId: (id) => (id === 'entry' ? id : undefined),
    load: (id) =>
      id === 'entry' ? `import { ${name} } from '/src/index.ts'; globalThis.run = ${name};` : undefined,
  };
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [entry],
    build: { write: false, rollupOptions: { input: 'entry' } },
  });
  const [{ code }] = output;
  const page = {};
  new Function('globalThis', code)(page);
  return { run: page.run, size: gzipSync(code).length };
}

const data = { x: [1, 2, 4, 9] };
const scaled = (model) => [...model.transform({ x: 3 }).columns[0]];

it('bundles densityGrid alone in under 15 kB gzipped', async () => {
  const { run, size } = await bundle('densityGrid');
  expect(size).toBeLessThan(15_000);
  expect(run([0], { bandwidth: 1, size: 3 }).density[1]).toBeCloseTo(0.399, 3);
});

it('bundles what loads and applies a KDI model in under 15 kB gzipped', async () => {
  const { run, size } = await bundle('loadKdi');
  expect(size).toBeLessThan(15_000);
  expect(scaled(run(saveModel(fitKdi(data))))).toEqual(scaled(fitKdi(data)));
});

it('bundles fitKdi alone in under 25 kB gzipped', async () => {
  const { run, size } = await bundle('fitKdi');
  expect(size).toBeLessThan(25_000);
  expect(scaled(run(data))).toEqual(scaled(fitKdi(data)));
});
