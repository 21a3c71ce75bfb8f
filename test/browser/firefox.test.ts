// The core paths in Firefox: a file is opened, and each view fits, draws and downloads what its command gives.
// Playwright drives only its own build of Firefox, so this is Puppeteer, through WebDriver BiDi.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { launch } from 'puppeteer-core';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { findBrowser, settled, startExplore } from '../support/browser.ts';
import { expectAlike, shellWith } from './page.ts';
import { csv, study, visits } from './tables.ts';

const downloads = mkdtempSync(join(tmpdir(), 'kernelkit-'));
let [browser, server] = [];

beforeAll(async () => {
  const executablePath = findBrowser('FIREFOX', ['firefox-esr', 'firefox']);
  const extraPrefsFirefox = { 'browser.download.folderList': 2, 'browser.download.dir': downloads };
  [browser, server] = await Promise.all([
    launch({ browser: 'firefox', executablePath, extraPrefsFirefox }),
    startExplore(),
  ]);
});

afterAll(async () => {
  await Promise.all([server?.stop(), browser?.close()]);
  rmSync(downloads, { recursive: true });
});

async function open(files) {
  const [page, shell, faults] = [await browser.newPage(), shellWith(files), []];
  page.on('pageerror', (error) => faults.push(error.message));
  onTestFinished(() => expect(faults).toEqual([]));
  await page.setViewport({ width: 1280, height: 900 });
  await page.goto(server.url);
  await (await page.waitForSelector('[type=file]')).uploadFile(...files.map(({ name }) => shell.path(name)));
  await page.waitForSelector('#view-data');
  await settled(page);
  return {
    page,
    /** Expects a card to have a picture, and the table that its command writes. Gives the command. */
    async check(title) {
      await settled(page);
      const card = `[aria-label="${title}"]`;
      expect(await page.$$eval('[role=alert]', (all) => all.map((each) => each.textContent))).toEqual([]);
      expect(await page.$$(`${card} .picture > svg`), title).toHaveLength(1);
      const command = await page.$eval(`${card} pre`, (code) => code.textContent);
      await page.click(`${card} [aria-label="Download Table"]`);
      shell.run(command);
      const [, name] = /--output (\S+)/.exec(command);
      const downloaded = () => readFileSync(join(downloads, name), 'utf8');
      await expect.poll(downloaded, { timeout: 30_000 }).toMatch(/\n$/);
      expectAlike(downloaded(), shell.read(name), command, 1e-9);
      return command;
    },
  };
}

it('fits, draws and downloads in each view', async () => {
  const { page, check } = await open([csv('visits.csv', visits())]);
  const titles = {
    scale: 'Scaled columns',
    density: 'Density',
    separate: 'Independent sources',
    predict: 'Classification',
    cluster: 'Clusters',
  };
  for (const [view, title] of Object.entries(titles)) {
    await page.click(`#view-${view}`);
    await check(title);
  }
});

it('joins metadata, follows a control, and goes Back', async () => {
  const { counts, about } = study();
  const { page, check } = await open([csv('counts.csv', counts), csv('about.csv', about)]);
  await page.click('#view-compositions');
  await page.select('[data-flag=blocks] select', 'cage');
  await page.click('#view-data');
  await page.evaluate(() => history.back());
  await page.waitForSelector('[data-flag=blocks]');
  expect(await check('Radial: test')).toContain('--blocks cage');
});
