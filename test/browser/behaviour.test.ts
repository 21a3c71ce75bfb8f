// What every view shares: samples, errors, cancelling, the keyboard, themes, narrow windows and lazy loading.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { writeSheet } from '../../src/io/write.ts';
import { SAMPLES } from '../../workbench/samples.ts';
import { settled, startExplore } from '../support/browser.ts';
import { toCsv } from '../support/cli.ts';
import { sharedPath } from '../support/shared.ts';
import { workbook } from '../support/tables.ts';
import { codeOf, download, drop, expectReproduced, upload, useWorkbench } from './page.ts';

const open = useWorkbench();
const VIEWS = ['Scale', 'Density and smooth', 'Separate', 'Classify and regress', 'Cluster', 'Compositions'];

function randomColumns(names, length) {
  const { uniform } = createRandom(1);
  return Object.fromEntries(names.map((name) => [name, Array.from({ length }, uniform)]));
}

it('draws each sample, labelled as simulated, within a narrow dark window', async () => {
  const { page } = await open([], { width: 360, colorScheme: 'dark' });
  for (const { title } of SAMPLES) {
    await page.getByRole('button', { name: title }).click();
    await settled(page);
    expect(await page.getByRole('banner').textContent()).toContain('Simulated data');
    expect(await page.getByRole('alert').allTextContents()).toEqual([]);
    expect(await page.locator('.picture > svg > rect').first().getAttribute('fill')).toBe('#16191d');
    expect(await page.evaluate(() => document.documentElement.scrollWidth), title).toBeLessThanOrEqual(360);
    await page.getByRole('button', { name: 'Samples' }).click();
  }
});

it('shows a hostile name as text, on the page, in SVG and in the code', async () => {
  const [name, label] = ['<img src=x onerror=alert(1)>', "it's $(a), `b` </text><script>alert(2)</script>"];
  const columns = {
    ...randomColumns([name, `"${label}"`], 60),
    kind: Array.from({ length: 60 }, (_, i) => `<b>${i % 2}`),
  };
  const files = [upload("my 'own' file.csv", toCsv(columns))];
  const { page, card, control, show } = await open(files);
  expect(await card('Columns').getByRole('rowheader').allTextContents()).toEqual([name, label, 'kind']);
  for (const view of VIEWS) {
    await show(view);
    expect(await page.getByRole('alert').allTextContents(), view).toEqual([]);
    expect(await page.locator('body :is(img, script, b)').count(), view).toBe(0);
  }
  await show('Density and smooth');
  expect(await card('Density').locator('.picture').textContent()).toContain(name);
  expect((await download(card('Density'), 'SVG')).text).toContain('&lt;img src=x onerror=alert(1)&gt;');
  await control('Column').selectOption(label);
  expect((await expectReproduced(card('Density'), files)).svg).not.toContain('<script');
});

it('says in place what is wrong, and recovers when it is put right', async () => {
  const { page, card, show } = await open([upload('empty.csv', '')]);
  expect(await page.getByRole('alert').textContent()).toBe('There is no table in empty.csv: it is empty.');

  const rows = Array.from({ length: 30 }, (_, i) => `${i * i},${i === 4 ? 'lost' : i % 7}`);
  await page.getByLabel('Open a file').setInputFiles(upload('plots.csv', `a,b\n${rows.join('\n')}`));
  await show('Scale');
  expect(await card('Scaled columns').getByRole('alert').textContent()).toMatch(
    /"b" on line 6 .* "lost".*--missing/,
  );
  expect(await page.getByRole('button', { name: 'Download' }).count()).toBe(0);

  await page.getByRole('button', { name: '--missing' }).click();
  await page.keyboard.type('lost\n');
  await settled(page);
  await show('Scale');
  expect(await codeOf(card('Scaled columns'), 'Command')).toContain('--missing lost');
  expect(await codeOf(card('Scaled columns'), 'TypeScript')).toContain("missing: ['lost']");
});

it('shows the progress of a long job, cancels it, and goes on to another', async () => {
  const columns = {
    ...randomColumns([...'abcdefgh'], 40_000),
    kind: Array.from({ length: 40_000 }, (_, i) => i % 3),
  };
  const { page, card, control, show } = await open([upload('noise.csv', toCsv(columns))]);
  await page.getByRole('tab', { name: 'Classify' }).click();
  await control('Method').selectOption('svm');
  await card('Classification').getByText(/svm…/).waitFor();
  await card('Classification').getByRole('progressbar').waitFor();
  await page.getByRole('button', { name: 'Cancel' }).click();
  await page.getByRole('button', { name: 'Run again' }).waitFor();
  await show('Scale');
  expect(await card('Scaled columns').textContent()).toContain('of 40,000 rows');
});

it('works by keyboard alone', async () => {
  const { page, card } = await open();
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
    await settled(page);
  };
  await press('Tab', 'Tab', 'Enter');
  await press('ArrowRight');
  await press('Tab', 'ArrowRight', 'ArrowLeft', 'Tab', 'End');
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel);
  for (let stop = 0; stop < 14 && (await focused()) !== 'Download Table'; stop++) await press('Tab');
  const [file] = await Promise.all([page.waitForEvent('download'), press('Enter')]);
  expect(file.suggestedFilename()).toBe('simulated-houses-density.csv');
  expect(await codeOf(card('Density'), 'Command')).toContain('--adjust 10');
});

it('takes a dropped file', async () => {
  const { page } = await open();
  await drop(page, upload('dropped.csv', 'a;b\n1,5;2\n3,25;4\n'));
  await page.getByRole('cell', { name: '1.5 to 3.25' }).waitFor();
  expect(await page.title()).toContain('dropped.csv');
});

it('loads a heavy reader only when a file needs it', async () => {
  const columns = randomColumns(['a', 'b'], 50);
  const { page, requests, show } = await open([upload('plain.csv', toCsv(columns))]);
  await show('Scale');
  const readers = () => requests.flatMap((url) => /parquet|arrow|workbook|hdf5/.exec(url) ?? []);
  expect(readers()).toEqual([]);
  const tables = {
    parquet: await writeSheet(columns, 'parquet'),
    arrow: await writeSheet(columns, 'arrow'),
    xlsx: workbook({ Sheet: [['a', 'b'], ...columns.a.map((a, row) => [a, columns.b[row]])] }),
  };
  for (const [format, bytes] of Object.entries(tables)) {
    await page.getByLabel('Open a file').setInputFiles(upload(`table.${format}`, bytes));
    await settled(page);
    expect(await page.getByRole('heading', { name: '50 rows, 2 columns', level: 2 }).count()).toBe(1);
  }
  expect(readers()).toEqual(['parquet', 'arrow', 'workbook']);
});

it('opens the file that explore was given, with its reading flags', async () => {
  const server = await startExplore([sharedPath('data/tabular/pima.csv'), '--missing', '0']);
  onTestFinished(server.stop);
  const { card } = await open([], server);
  const glucose = card('Columns').getByRole('row', { name: /^glucose/ });
  expect(await glucose.getByRole('cell').nth(1).textContent()).toBe('5');
});

it('runs from a plain static server, under any path', async () => {
  const types = { js: 'text/javascript', css: 'text/css', html: 'text/html', svg: 'image/svg+xml' };
  const server = createServer(({ url }, response) => {
    response.setHeader('Content-Type', types[url.split('.').at(-1)]);
    response.end(readFileSync(url.replace('/some/where/', 'dist/workbench/')));
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void server.close());
  const { page, card } = await open([], {
    url: `http://127.0.0.1:${server.address().port}/some/where/index.html`,
  });
  await page.getByRole('button', { name: 'Geyser' }).click();
  expect((await download(card('Density'), 'Table')).text).toMatch(/^eruption,density\n/);
});
