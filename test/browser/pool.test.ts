// The pool in Chromium, from a Vite application that has kernelkit installed and no configuration.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { chromium } from 'playwright-core';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, expect, it } from 'vitest';

const SCRIPT = `
  import { crossValidate } from 'kernelkit';
  import { createPool } from 'kernelkit/parallel';
  const rows = Array.from({ length: 200 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
  const y = rows.map(([a, b]) => a * b + a);
  const options = { steps: ['standardize', 'least-squares'] };
  window.outcome = createPool({ threads: 2, eager: true }).crossValidate(rows, y, options).then(
    ({ scores }) => ({ pooled: scores, direct: crossValidate(rows, y, options).scores }),
    (error) => ({ error: error.message }),
  );
`;

let root;
let browser;

beforeAll(async () => {
  // Inside the checkout, the copy finds its own dependencies in the checkout's node_modules.
  mkdirSync('.cache', { recursive: true });
  root = resolve(mkdtempSync('.cache/vite-'));
  for (const part of ['dist', 'package.json']) {
    cpSync(part, join(root, 'node_modules/kernelkit', part), { recursive: true });
  }
  writeFileSync(join(root, 'package.json'), '{ "type": "module" }');
  writeFileSync(join(root, 'index.html'), '<script type="module" src="./main.js"></script>');
  writeFileSync(join(root, 'main.js'), SCRIPT);
  browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? '/usr/bin/chromium' });
});

afterAll(async () => {
  await browser?.close();
  rmSync(root, { recursive: true, force: true });
});

const servers = {
  development: async (config) => (await createServer(config)).listen(),
  production: async (config) => (await build(config)) && preview(config),
};

it.each(Object.keys(servers))('gives the bits of one thread in %s, with no isolation', async (mode) => {
  const server = await servers[mode]({ root, configFile: false, logLevel: 'warn' });
  try {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    const outcome = await (await page.waitForFunction(() => window.outcome)).jsonValue();
    expect(outcome.error).toBeUndefined();
    expect(outcome.pooled).toEqual(outcome.direct);
    expect(page.workers()).toHaveLength(2);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  } finally {
    await server.close();
  }
});
