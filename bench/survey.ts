// npm run bench:survey -- [PATTERN]
// Times every method at three sizes, on awkward tables and in Chromium, and checks how its cost grows.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { build } from 'vite';
import { launchChromium } from '../test/support/browser.ts';
import { figure, growth, row, whole } from './harness/report.ts';
import { BUDGET_MS, METHODS, type Times } from './survey/methods.ts';

const { positionals } = parseArgs({
  allowPositionals: true,
});
const pattern = new RegExp(positionals[0] ?? '', 'i');

const total = ({ fit, use }: Times) => fit + use;
const ms = (value: number) => (value ? figure(value, 2) : '');

function inNode(name: string, factor: number) {
  const command = ['--expose-gc', '--import', 'tsx', 'bench/survey/child.ts', name, String(factor)];
  return JSON.parse(execFileSync(process.execPath, command, { encoding: 'utf8' }));
}

const [{ output }] = await build({
  configFile: false,
  logLevel: 'error',
  build: { write: false, lib: { entry: 'bench/survey/methods.ts', name: 'survey', formats: ['iife'] } },
});
const browser = await launchChromium();

async function inChromium(name: string, rows: number): Promise<Times> {
  const page = await browser.newPage();
  await page.addScriptTag({ content: output[0].code });
  const times = await page.evaluate(
    `survey.prepare(${JSON.stringify(name)}, 'ordinary', ${rows}).time(${BUDGET_MS})`,
  );
  await page.close();
  return times;
}

row([
  'Method',
  'Rows',
  'Fit',
  'Use',
  'Save and load',
  'Chromium',
  '100 rows',
  'Slowest kind',
  '10× rows: time',
  'memory',
  'MB',
  'MB kept',
]);
row(['---', '--:', '--:', '--:', '--:', '--:', '--:', '---', '--:', '--:', '--:', '--:']);
for (const [name, { rows, quadratic }] of Object.entries(METHODS).filter(([each]) => pattern.test(each))) {
  const [usual, large] = [inNode(name, 1), inNode(name, 10)];
  const [slowest] = usual.kinds.sort((a: Times, b: Times) => total(b) - total(a));
  row([
    name,
    whole(rows),
    ...[usual.fit, usual.use, usual.file, total(await inChromium(name, rows)), total(usual.small)].map(ms),
    `${slowest.kind}, ${ms(total(slowest))}`,
    growth('time', total(large) / total(usual), quadratic),
    growth('memory', large.peakMb / Math.max(1, usual.peakMb), quadratic),
    whole(large.peakMb),
    Math.max(0, usual.keptMb).toFixed(1),
  ]);
}
await browser.close();
