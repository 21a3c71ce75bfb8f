// Every column, file and flag can be reached, and nothing is lost on the way.
import { expect, it, onTestFinished } from 'vitest';
import { FLAGS } from '../../workbench/engine/execute.ts';
import { settled, startExplore } from '../support/browser.ts';
import { scratch } from '../support/cli.ts';
import { workbook } from '../support/tables.ts';
import { codeOf, download, drop, shownIn, tickedIn, upload, useWorkbench } from './page.ts';
import { column, csv, study, visits } from './tables.ts';

const open = useWorkbench();

it('offers every column, and changes the type of any in Data', async () => {
  const { pulse, sleep, status_code } = visits();
  const files = [
    csv('plots.csv', { index: column(80, (row) => row + 1), pulse, sleep, species_code: status_code }),
  ];
  const { page, card, control, show } = await open(files);
  await show('Classify and regress');
  expect(await card('Classification').textContent()).toContain('to species_code (2 classes)');
  await control('Regress').check();
  await control('Target').selectOption('index');
  await card('Regression').getByRole('alert').getByRole('button', { name: '--types' }).click();
  await control('Type of index').selectOption('number');
  await show('Classify and regress');
  expect(await codeOf(card('Regression'), 'Command')).toContain('--target index --types index=number');
  expect(await page.getByRole('alert').count()).toBe(0);
});

it('gives each file a role by its contents, which can be changed', async () => {
  const { counts, about } = study();
  const files = [csv('metagenome.csv', counts), csv('samples.csv', about)];
  const { page, control } = await open(files);
  const roles = () => Promise.all(files.map(({ name }) => shownIn(control(name))));
  expect(await roles()).toEqual(['table', 'metadata']);
  await control('samples.csv').selectOption('table');
  expect(await roles()).toEqual(['metadata', 'table']);
  await page.getByRole('heading', { name: '24 rows, 4 columns', level: 2 }).waitFor();

  const [, ...features] = Object.keys(counts);
  const Taxon = features.map((_, j) => `k__Bacteria; p__P${j % 3}`);
  await drop(page, csv('counts.csv', counts));
  await drop(page, csv('about.csv', about));
  await drop(page, csv('lineages.csv', { 'Feature ID': features, Taxon }));
  expect(await page.locator('.file-name > *').allTextContents()).toEqual([
    'counts.csv',
    'metadata: about.csv',
    'taxonomy: lineages.csv',
  ]);
});

it('lists the sheets of a workbook', async () => {
  const rows = (length) => [['a', 'b'], ...column(length, (row) => [row * row, row % 3])];
  const { page, control } = await open([upload('book.xlsx', workbook({ Spring: rows(5), Autumn: rows(9) }))]);
  expect(await control('Sheet').locator('option').allTextContents()).toEqual(['auto', 'Spring', 'Autumn']);
  await control('Sheet').selectOption('Autumn');
  await page.getByRole('heading', { name: '9 rows, 2 columns', level: 2 }).waitFor();
});

it('has a control for every flag of every command', async () => {
  const { page } = await open([csv('visits.csv', visits())]);
  const shown = async () =>
    (await page.locator('[data-flag]').evaluateAll((all) => all.map(({ dataset }) => dataset.flag)))
      .join(' ')
      .split(' ');
  const inData = await shown();
  for (const [view, choice, commands] of [
    ['Scale', undefined, ['scale']],
    ['Density and smooth', 'Density', ['density']],
    ['Density and smooth', 'Smooth', ['smooth']],
    ['Separate', undefined, ['ica']],
    ['Cluster', undefined, ['cluster']],
    ['Compositions', undefined, ['ordinate', 'test']],
    ['Classify and regress', 'Classify', ['classify']],
    ['Classify and regress', 'Regress', ['regress']],
  ]) {
    await page.getByRole('tab', { name: view }).click();
    if (choice) await page.getByRole('radio', { name: choice }).check();
    const keys = commands.flatMap((command) => FLAGS[command].map(({ key }) => key));
    const all = [...inData, ...(await shown())];
    expect(
      keys.filter((key) => !all.includes(key)),
      view,
    ).toEqual([]);
  }
});

it('keeps the view and the settings through Reload and Back', async () => {
  const { page, card, control, show, warnings } = await open();
  await page.getByRole('button', { name: 'Towns' }).click();
  await settled(page);
  await control('Number of clusters').fill('2');
  await page.waitForURL(/clusters/);
  await page.reload();
  expect(await codeOf(card('Clusters'), 'Command')).toContain('--clusters 3');
  await show('Scale');
  await page.goBack();
  expect(await codeOf(card('Clusters'), 'Command')).toContain('--clusters 3');
  expect(warnings).toEqual([]);

  const file = csv('visits.csv', visits());
  await drop(page, file);
  await show('Scale');
  await control('Target').selectOption('sleep');
  await page.waitForURL(/sleep/);
  await page.getByRole('button', { name: 'Samples' }).click();
  await page.goBack();
  expect(await codeOf(card('Scaled columns'), 'Command')).toContain('visits.csv --target sleep');
  await page.reload();
  expect(warnings).toHaveLength(1);
  await page.getByText('drop visits.csv on the page again').waitFor();
  await drop(page, file);
  expect(await codeOf(card('Scaled columns'), 'Command')).toContain('visits.csv --target sleep');
});

it('downloads the result of a field that is still being edited', async () => {
  const { page, card, control, show } = await open([csv('visits.csv', visits())]);
  await show('Density and smooth');
  await page.getByText('More options').click();
  await control('--size').fill('7');
  expect((await download(card('Density'), 'Table')).text.trim().split('\n')).toHaveLength(8);
});

it('exchanges the axes when one column is chosen for both, and shows predictions first', async () => {
  const { card, control, show } = await open([csv('visits.csv', visits())]);
  await show('Density and smooth');
  await control('Smooth').check();
  await control('Vertical axis').selectOption('pulse');
  expect(await codeOf(card('Smooth curve'), 'Command')).toContain('--columns sleep --target pulse');
  await show('Classify and regress');
  const preview = card('Classification').getByRole('table').last();
  expect(await preview.getByRole('columnheader').first().textContent()).toBe('predicted');
});

it('says that the server has stopped', async () => {
  const server = await startExplore([scratch({ 'visits.csv': visits() }).path('visits.csv')]);
  onTestFinished(server.stop);
  const { page, show } = await open([], server);
  await server.stop();
  await show('Scale');
  expect(await page.getByRole('alert').textContent()).toMatch(/^The server has stopped/);
});

it('makes 397 columns one stop for the Tab key, with a search and the arrow keys', async () => {
  const { page, card, control, show } = await open([csv('wide.csv', study(396).counts)]);
  await show('Scale');
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await control('Find a column').focus();
  await press('Tab', 'End', 'Space', 'Tab');
  expect(await page.evaluate(() => document.activeElement.textContent)).toContain('More options');
  await control('Find a column').fill('taxon_20');
  await press('ArrowDown', 'ArrowDown', 'Space');
  expect(await tickedIn(page, 'Columns')).toHaveLength(10);
  expect(await codeOf(card('Scaled columns'), 'Command')).toContain('--exclude taxon_396,taxon_200');
});

it('holds an error in sight, and gives lists the whole width, at 390 px', async () => {
  const { page, control, show } = await open([csv('visits.csv', visits())], { width: 390 });
  await show('Classify and regress');
  await control('Target').selectOption('pulse');
  const { y, height } = await page.getByRole('alert').boundingBox();
  expect(y).toBeGreaterThan(0);
  expect(y + height).toBeLessThan(page.viewportSize().height);
  expect((await control('Method').boundingBox()).width).toBeGreaterThan(340);
});
