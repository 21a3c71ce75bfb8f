// Drives the built workbench, and checks what it gives against the command line and the library.
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchChromium, settled, startExplore } from '../support/browser.ts';
import { CLI } from '../support/cli.ts';

/** Gives a way to open the workbench in a new page, with some files. Any fault or outside request fails the test. */
export function useWorkbench() {
  let [browser, server, context] = [];
  beforeAll(async () => {
    [browser, server] = await Promise.all([launchChromium(), startExplore()]);
    context = await browser.newContext();
    context.setDefaultTimeout(45_000);
  });
  afterAll(async () => {
    server?.stop();
    await browser?.close();
  });

  return async function open(files = [], { url = server.url, width = 1280, colorScheme = 'light' } = {}) {
    const page = await context.newPage();
    await page.setViewportSize({ width, height: 900 });
    await page.emulateMedia({ colorScheme });
    const [faults, requests, warnings] = [[], [], []];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('dialog', (dialog) => {
      (dialog.type() === 'beforeunload' ? warnings : faults).push(`dialog: ${dialog.message()}`);
      dialog.accept();
    });
    page.on('console', (line) => /Content Security/.test(line.text()) && faults.push(line.text()));
    page.on('request', (request) => requests.push(request.url()));
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
      expect(
        requests.filter((each) => !each.startsWith('data:') && new URL(each).origin !== new URL(url).origin),
      ).toEqual([]);
    });
    await page.goto(url);
    await settled(page);
    if (files.length > 0) await page.getByLabel('Open a file').setInputFiles(files);
    await settled(page);
    return {
      page,
      requests,
      warnings,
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
  const bytes = readFileSync(await file.path());
  return { name: file.suggestedFilename(), bytes, text: String(bytes) };
}

/** Drops files on the page, as from the desktop. */
export async function drop(page, ...files) {
  await page.evaluate(
    (texts) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of texts) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    },
    files.map(({ name, buffer }) => [name, String(buffer)]),
  );
  await settled(page);
}

/** Types a value into a field, and confirms it. */
export async function enter(field, text) {
  await field.fill(text);
  await field.press('Enter');
}

/** The text of the option that a list shows. */
export const shownIn = (list) => list.evaluate((select) => select.selectedOptions[0].text);

/** The labels of the ticked boxes in a group. */
export const tickedIn = (page, name) =>
  page.getByRole('group', { name, exact: true }).locator('label:has(:checked)').allTextContents();

export async function codeOf(card, language) {
  await settled(card.page());
  await card.getByRole('tab', { name: language }).click();
  return card.getByRole('tabpanel').textContent();
}

const NUMBER = /-?\d+\.?\d*(?:e[-+]?\d+)?/g;

/** The same text, but for the last digits of numbers: Node and Chromium may round `Math.exp` or `**` apart. */
export function expectAlike(ourText, theirText, what, tolerance) {
  // Plot numbers its clip paths and markers from counters, which are no part of a result. A model's checksum
  // changes with the last digit of any number.
  const [actual, expected] = [ourText, theirText].map((text) =>
    text.replace(/plot-(?:clip|marker)-\d+|"checksum":[^,}]+/g, ''),
  );
  expect(actual.replace(NUMBER, '#'), what).toBe(expected.replace(NUMBER, '#'));
  const [ours, theirs] = [actual, expected].map((text) => (text.match(NUMBER) ?? []).map(Number));
  const gaps = ours.map((value, i) =>
    value === theirs[i] ? 0 : Math.abs(value - theirs[i]) / Math.max(1, Math.abs(value)),
  );
  expect(
    gaps.reduce((most, gap) => Math.max(most, gap), 0),
    what,
  ).toBeLessThan(tolerance);
}

/** A folder with the files, in which `run` runs a shell script that may call `kernelkit`. */
export function shellWith(files) {
  // Inside the checkout, a program can import the package by its name.
  mkdirSync('.cache', { recursive: true });
  const folder = resolve(mkdtempSync('.cache/view-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const file of files) {
    if (file.buffer) writeFileSync(join(folder, file.name), file.buffer);
    else copyFileSync(file, join(folder, basename(file)));
  }
  return {
    path: (name) => join(folder, name),
    read: (name) => readFileSync(join(folder, name), 'utf8'),
    run(script) {
      const prelude = `set -e\nkernelkit() { "${process.execPath}" "${CLI}" "$@"; }\n`;
      const options = { cwd: folder, encoding: 'utf8' };
      const { status, stdout, stderr } = spawnSync('sh', ['-c', prelude + script], options);
      expect(status, stderr).toBe(0);
      return stdout;
    },
  };
}

/** Runs the command that a card shows, and compares its table with the one downloaded. Gives both. */
export async function expectTable(card, shell, tolerance = 1e-9) {
  const command = await codeOf(card, 'Command');
  shell.run(command);
  const { name, text } = await download(card, 'Table');
  expectAlike(text, shell.read(name), command, tolerance);
  return { command, name, table: text };
}

/**
 * The same for each of a card's text files. Then runs its TypeScript, which must write the command's table too,
 * unless it prints its result.
 */
export async function expectReproduced(card, files) {
  const shell = shellWith(files);
  const { command, name, table } = await expectTable(card, shell);
  const others = {};
  for (const product of ['SVG', 'Model', 'Drivers']) {
    if ((await card.getByRole('button', { name: `Download ${product}` }).count()) === 0) continue;
    others[product] = await download(card, product);
    expectAlike(others[product].text, shell.read(others[product].name), product, 1e-9);
  }

  const program = await codeOf(card, 'TypeScript');
  writeFileSync(shell.path('program.mjs'), program);
  const expected = shell.read(name);
  rmSync(shell.path(name));
  const printed = shell.run(`"${process.execPath}" program.mjs`);
  if (!printed) expect(shell.read(name) === expected, program).toBe(true);
  return { command, printed, table, svg: others.SVG?.text, drivers: others.Drivers?.text };
}
