// The controls show what was fitted, and a result belongs to the settings that it came from.
import { expect, it } from 'vitest';
import { settled } from '../support/browser.ts';
import { parseColumns, sharedPath } from '../support/shared.ts';
import { codeOf, download, enter, expectTable, shellWith, shownIn, tickedIn, useWorkbench } from './page.ts';
import { column, csv, noise, study, visits } from './tables.ts';

const open = useWorkbench();
const data = (name) => [sharedPath(`data/${name}`)];
const tableOf = async (card) => parseColumns((await download(card, 'Table')).text);
const clustersIn = async (card) => new Set((await tableOf(card)).cluster.filter((label) => label >= 0)).size;

it('fits DBSCAN with both the points and the radius that were typed', async () => {
  const { card, control, show } = await open(data('clustering/sipu_aggregation.csv'));
  await show('Cluster');
  await control('Method').selectOption('dbscan');
  await enter(control('Min points'), '12');
  await enter(control('Radius'), '1.6');
  expect(await codeOf(card('Clusters'), 'Command')).toMatch(/--min-points 12 .*--radius 1.6/);
  expect(await card('Clusters').textContent()).toContain('radius 1.6 and 12 points');
  expect(await clustersIn(card('Clusters'))).toBe(7);
});

it('gives the clusters that were offered, and keeps the units of a size typed during the search', async () => {
  const { page, card, control, show } = await open(data('tabular/digits.csv'));
  await show('Cluster');
  await control('Method').selectOption('dbscan');
  await settled(page);
  const units = (
    await card('Clusters')
      .getByText(/^Found/)
      .textContent()
  ).replace(/.* points?, /, '');
  expect(units).toContain('16 principal components');
  const offers = await card('Clusters')
    .getByRole('button', { name: /^\d+ clusters/ })
    .all();
  for (const offer of [offers[0], offers.at(-1)]) {
    await offer.click();
    await settled(page);
    expect(await clustersIn(card('Clusters'))).toBe(Number.parseInt(await offer.textContent(), 10));
  }

  await card('Clusters').getByRole('button', { name: 'Auto' }).click();
  await enter(control('Radius'), '20');
  await settled(page);
  expect(
    await card('Clusters')
      .getByText(/^Found/)
      .textContent(),
  ).toMatch(new RegExp(`radius 20 .*, ${units}`));
});

it('takes every taxon of unlabelled counts as a part, and tests nothing', async () => {
  const { page, card, control, show } = await open([csv('counts.csv', study().counts)]);
  await show('Compositions');
  expect(await shownIn(control('Colour by, and test'))).toBe('none');
  expect(await tickedIn(page, 'Parts')).toHaveLength(16);
  expect(await card('Radial').textContent()).toContain('24 samples of 16 features');
  expect(await card('Radial: test').count()).toBe(0);
});

it('takes a column of numbers as blocks, or none', async () => {
  const files = data('compositional/llobregat_hydrochem.csv');
  const { page, card, control, show } = await open(files);
  await show('Compositions');
  await control('Beside it').selectOption('');
  const pWith = async (blocks) => {
    await control('Repeated samples of').selectOption(blocks);
    const { command, table } = await expectTable(card('Radial: test'), shellWith(files));
    expect(command).toContain(`--blocks ${blocks}`);
    const { comparison, p_value: p } = parseColumns(table);
    return [p[0], p[comparison.indexOf('Cardener vs LowerLLobregat')]];
  };
  // The four rivers differ, but these two do not: 1,256 of the 5,005 ways to deal out their 15 sites part them as well.
  expect(await pWith('Site')).toEqual([0.0005, expect.closeTo(1256 / 5005, 12)]);
  const [all, pair] = await pWith('none');
  expect(all).toBe(0.0001);
  expect(pair).toBeLessThan(0.05);
  expect(await tickedIn(page, 'Parts')).not.toContain('Site');
});

it('drops the blocks or the group when that column becomes the target', async () => {
  const { counts, about } = study();
  const { card, control, show } = await open([csv('counts.csv', counts), csv('about.csv', about)]);
  for (const [view, title, role, target] of [
    ['Compositions', 'Radial: test', 'Repeated samples of', 'Colour by, and test'],
    ['Classify and regress', 'Classification', 'Keep together in a fold', 'Target'],
  ]) {
    await show(view);
    if (target === 'Target') await control('Classify').check();
    await control(target).selectOption('diet');
    await control(role).selectOption('cage');
    await control(target).selectOption('cage');
    expect(await codeOf(card(title), 'Command')).not.toMatch(/--blocks|--group/);
    expect(await shownIn(control(role))).toBe('auto: none');
  }
});

it('ticks the columns that were fitted, and shows the group that was found', async () => {
  const { page, card, control, show } = await open([csv('visits.csv', visits())]);
  const fitted = async (title) => JSON.parse((await download(card(title), 'Model')).text).columns.names;
  await show('Classify and regress');
  expect(await shownIn(control('Target'))).toBe('status_code');
  expect(await shownIn(control('Keep together in a fold'))).toBe('auto: subject');
  expect(await tickedIn(page, 'Predictors')).toEqual(['pulse', 'weight', 'sleep', 'smoker', 'ward']);
  expect(await tickedIn(page, 'Predictors')).toEqual(await fitted('Classification'));
  await show('Separate');
  expect(await tickedIn(page, 'Channels')).toEqual(await fitted('Independent sources'));
  await show('Cluster');
  expect(await tickedIn(page, 'Columns')).toEqual(['pulse', 'weight', 'sleep']);
  await control('smoker').check();
  await settled(page);
  expect(await fitted('Clusters')).toEqual(['pulse', 'weight', 'sleep', 'smoker']);
});

it('shows no earlier result once a job is cancelled, and restarts none for a new size or theme', async () => {
  const columns = noise(40_000);
  const few = columns.a.map((value, row) => (row < 60 ? value + columns.b[row] : null));
  const { page, card, control, show } = await open([csv('noise.csv', { ...columns, few })]);
  await show('Classify and regress');
  await control('Method').selectOption('svr');
  await settled(page);
  expect(await card('Regression').textContent()).toContain('to few on 60 rows');
  await control('Target').selectOption('a');
  await card('Regression').getByText('Earlier settings').waitFor();
  await page.getByRole('button', { name: 'Cancel' }).click();
  const cancelled = /^Regression\s*Cancelled.Run again$/;
  expect(await page.locator('.results').textContent()).toMatch(cancelled);

  await page.setViewportSize({ width: 900, height: 700 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  expect(await page.locator('.results').textContent()).toMatch(cancelled);
  expect(await card('Regression').getAttribute('aria-busy')).toBe('false');
});

it('keeps the settings when a reading option changes or metadata are added', async () => {
  const { counts, about } = study();
  const { page, card, control, show } = await open([csv('counts.csv', counts)]);
  await show('Scale');
  await control('Target').selectOption('taxon_1');
  await control('taxon_2').uncheck();
  await show('Data');
  await page.getByText('Reading options').click();
  await enter(control('--missing'), '-999');
  await control('Add metadata').setInputFiles(csv('about.csv', about));
  await show('Scale');
  expect(await codeOf(card('Scaled columns'), 'Command')).toContain(
    '--target taxon_1 --exclude taxon_2 --missing -999',
  );
  expect(await control('taxon_2').isChecked()).toBe(false);
});

it('downloads the picture that Scale shows', async () => {
  const { page, card, control, show } = await open(data('tabular/hawks.csv'));
  await show('Scale');
  await control('Column in the picture').selectOption('Crop');
  await settled(page);
  const { text } = await download(card('Scaled columns'), 'SVG');
  expect(text.match(/\w+(?=: before)/g)).toEqual(['Crop']);
});

it('draws a joint density along dates with points that show in the dark, and keeps every digit of a code', async () => {
  const { pulse } = visits();
  const day = column(80, (row) => new Date(Date.UTC(2023, 0, 1 + 4 * row)).toISOString().slice(0, 10));
  const stamp = day.map((text) => text.replaceAll('-', ''));
  const { page, card, control, show } = await open([csv('days.csv', { day, pulse, stamp })], {
    colorScheme: 'dark',
  });
  await control('Type of stamp').selectOption('number');
  await card('Columns').getByRole('cell', { name: '20230101 to 20231113' }).waitFor();
  await show('Density and smooth');
  await control('Column').selectOption('day');
  await control('Jointly with').selectOption('pulse');
  await settled(page);
  const picture = card('Density').locator('.picture');
  expect(await picture.textContent()).toMatch(/Jul/);
  expect((await download(card('Density'), 'Table')).text).toMatch(/^day,pulse,density\n202\d-\d\d-\d\d/);
  const points = picture.locator('circle').first();
  expect(await points.evaluate((dot) => getComputedStyle(dot).fill)).toBe('rgb(213, 94, 0)');
});
