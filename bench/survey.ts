// npm run bench:survey -- [PATTERN] [--write]
// Times every method at three sizes, on awkward tables and in Chromium, and checks how its cost grows.
import { execFileSync } from 'node:child_process';
import { parseArgs } from 'node:util';
import { build } from 'vite';
import { launchChromium } from '../test/support/browser.ts';
import { figure, growth, publish, row, whole } from './harness/report.ts';
import { BUDGET_MS, METHODS, type Times } from './survey/methods.ts';

const { values: flags, positionals } = parseArgs({
  options: { write: { type: 'boolean' } },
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

row(['Function', 'Rows', 'ms', 'Chromium', '100 rows', 'Slowest kind', '10× rows: time, memory']);
row(['---', '--:', '--:', '--:', '--:', '---', '--:']);
for (const [name, { rows, quadratic }] of Object.entries(METHODS).filter(([each]) => pattern.test(each))) {
  const [usual, large] = [inNode(name, 1), inNode(name, 10)];
  const [slowest] = usual.kinds.sort((a: Times, b: Times) => total(b) - total(a));
  const time = growth('time', total(large) / total(usual), quadratic);
  const memory = growth('memory', large.peakMb / Math.max(1, usual.peakMb), quadratic);
  row([
    `${name}${quadratic ? ' (Gram)' : ''}`,
    whole(rows),
    ...[usual, await inChromium(name, rows), usual.small].map(total).map(ms),
    `${slowest.kind}, ${ms(total(slowest))}`,
    `${time}, ${memory}`,
  ]);
  console.error(
    `  Fit ${ms(usual.fit)}, save and load ${ms(usual.file)}, MB kept ${usual.keptMb.toFixed(1)}`,
  );
}
await browser.close();
if (flags.write) publish('survey');
