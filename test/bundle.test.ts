import { gzipSync } from 'node:zlib';
import { build } from 'vite';
import { expect, it } from 'vitest';

it('bundles densityGrid alone in under 15 kB gzipped', async () => {
  const entry = {
    name: 'entry',
    resolveId: (id) => (id === 'entry' ? id : undefined),
    load: (id) =>
      id === 'entry'
        ? "import { densityGrid } from '/src/index.ts'; globalThis.draw = densityGrid;"
        : undefined,
  };
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    plugins: [entry],
    build: { write: false, rollupOptions: { input: 'entry' } },
  });
  const [{ code }] = output;
  expect(gzipSync(code).length).toBeLessThan(15_000);

  const page = {};
  new Function('globalThis', code)(page);
  expect(page.draw([0], { bandwidth: 1, size: 3 }).density[1]).toBeCloseTo(0.399, 3);
}, 60_000);
