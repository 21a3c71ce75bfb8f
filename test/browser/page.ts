// Drives the built workbench, and checks what it gives against the command line and the library.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import ts from 'typescript';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium, settled, startExplore } from '../support/browser.ts';
import { CLI } from '../support/cli.ts';

/** Gives a way to open the workbench in a new page, with some files. Any fault or outside request fails the test. */
export function useWorkbench() {
  let [browser, server, context] = [];
  beforeAll(async () => {
    [browser, server] = await Promise.all([launchChromium(), startExplore()]);
    context = await browser.newContext();
    context.setDefaultTimeout(90_000);
  });
  afterAll(async () => {
    server?.stop();
    await browser?.close();
  });

  return async function open(files = [], { url = server.url, width = 1280, colorScheme = 'light' } = {}) {
    const page = await context.newPage();
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    const [faults, requests] = [[], []];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => faults.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
    page.on('console', (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => requests.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
      expect(requests.filter((each) => new URL(each).origin !== new URL(url).origin)).toEqual([]);
    });
    await page.goto(url);
    if (files.length > 0) await page.getByLabel('Open a file').setInputFiles(files);
    await settled(page);
    return {
      page,
      requests,
      card: (name) => page.getByRole('region', { name, exact: true }),
      control: (name) => page.getByLabel(name, { exact: true }).filter({ visible: true }),
      async show(view) {
        await page.getByRole('tab', { name: view }).click();
        await settled(page);
      },
    };
  };
}

/** A file to open, from its text. */
export const upload = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

export async function download(card, product) {
  const [file] = await Promise.all([
    card.page().waitForEvent('download'),
    card.getByRole('button', { name: `Download ${product}` }).click(),
  ]);
  return { name: file.suggestedFilename(), text: readFileSync(await file.path(), 'utf8') };
}

export async function codeOf(card, language) {
  await settled(card.page());
  await card.getByRole('tab', { name: language }).click();
  return card.getByRole('tabpanel').textContent();
}

const NUMBER = /-?\d+\.?\d*(?:e[-+]?\d+)?/g;

/** The same text, but for the last digits of numbers: Node and Chromium may round `Math.exp` or `**` apart. */
function expectAlike(ourText, theirText, what, tolerance) {
  // Plot numbers its clip paths and markers from counters, which are no part of a result.
  const [actual, expected] = [ourText, theirText].map((text) =>
    text.replace(/plot-(?:clip|marker)-\d+/g, ''),
  );
  expect(actual.replace(NUMBER, '#'), what).toBe(expected.replace(NUMBER, '#'));
  const [ours, theirs] = [actual, expected].map((text) => text.match(NUMBER).map(Number));
  const gaps = ours.map((value, i) =>
    value === theirs[i] ? 0 : Math.abs(value - theirs[i]) / Math.max(1, Math.abs(value)),
  );
  expect(
    gaps.reduce((most, gap) => Math.max(most, gap)),
    what,
  ).toBeLessThan(tolerance);
}

/**
 * Runs the command that a card shows, in a shell, and compares its files with the card's downloads. Then runs
 * its TypeScript, whose `model`, if the card has one, must be the command's. Gives the command and what was printed.
 */
export async function expectReproduced(card, files) {
  // Inside the checkout, a program can import the package by its name.
  mkdirSync('.cache', { recursive: true });
  const folder = resolve(mkdtempSync('.cache/view-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of files) {
    if (file.buffer) writeFileSync(join(folder, file.name), file.buffer);
    else copyFileSync(file, join(folder, basename(file)));
  }
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  function run(script) {
    const prelude = `kernelkit() { "${process.execPath}" "${CLI}" "$@"; }\n`;
    const { status, stdout, stderr } = spawnSync('sh', ['-c', prelude + script], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect(status, stderr).toBe(0);
    return stdout;
  }

  const command = await codeOf(card, 'Command');
  run(command);
  const saves = command.includes(' --model ');
  const downloads = {};
  for (const product of ['Table', 'SVG', ...(saves ? ['Model'] : [])]) {
    downloads[product] = await download(card, product);
    expectAlike(downloads[product].text, read(downloads[product].name), product, 1e-9);
  }

  const program = await codeOf(card, 'TypeScript');
  // A clusterer's scaling, like clr, is a step of the command's model, but stands apart in the program.
  const whole = saves && !/scaler|clr\(/.test(program);
  const source =
    program + (whole ? "\nimport { saveModel } from 'kernelkit';\nconsole.log(saveModel(model));" : '');
  writeFileSync(join(folder, 'program.mjs'), ts.transpile(source, { module: 'esnext', target: 'esnext' }));
  const table = read(downloads.Table.name);
  const printed = run(`"${process.execPath}" program.mjs`);
  if (whole) expect(printed.endsWith(read(downloads.Model.name)), source).toBe(true);
  // The command adds more columns to predictions than the program does.
  if (!program.includes('predicted:')) expect(read(downloads.Table.name) === table, source).toBe(true);
  return { command, printed, table: downloads.Table.text, svg: downloads.SVG.text };
}
