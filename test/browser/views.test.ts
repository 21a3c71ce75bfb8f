// Each view on a real file: a control is moved, and the downloads are compared with the command line's.
import { expect, it } from 'vitest';
import { settled } from '../support/browser.ts';
import { parseColumns, sharedPath } from '../support/shared.ts';
import { expectReproduced, useWorkbench } from './page.ts';

const open = useWorkbench();
const data = (...names) => names.map((name) => sharedPath(`data/${name}`));

it('shows the columns of a file, with their types and missing counts', async () => {
  const { card } = await open(data('tabular/penguins.csv'));
  await card('Columns').getByRole('heading', { name: '344 rows, 8 columns', level: 2 }).waitFor();
  const cellsOf = (name) =>
    card('Columns').getByRole('row', { name }).first().getByRole('cell').allTextContents();
  expect(await cellsOf(/^body_mass_g/)).toEqual(['number', '2', '', '2700 to 6300']);
  expect(await cellsOf(/^sex/)).toEqual(['text', '11', '', 'male, female']);
});

it('scales, with a slider that runs from quantiles to min-max', async () => {
  const files = data('tabular/abalone.csv');
  const { page, card, control, show } = await open(files);
  await show('Scale');
  await control('Target').selectOption('rings');
  await control('height').uncheck();
  const picture = () => settled(page).then(() => card('Scaled columns').locator('.picture').innerHTML());
  const before = await picture();
  await control('Alpha').press('End');
  expect(await picture()).not.toBe(before);
  const { command, table } = await expectReproduced(card('Scaled columns'), files);
  expect(command).toContain('scale abalone.csv --target rings --exclude height --alpha inf');
  expect(parseColumns(table).length[0]).toBeCloseTo((0.455 - 0.075) / (0.815 - 0.075), 12);

  await control('Choose alpha to predict it').check();
  expect((await expectReproduced(card('Scaled columns'), files)).command).toContain('--alpha auto');
});

it('estimates a density, by group and jointly, and smooths', async () => {
  const files = data('tabular/penguins.csv');
  const { card, control, show } = await open(files);
  await show('Density and smooth');
  await control('Column').selectOption('body_mass_g');
  await control('Bandwidth factor').press('ArrowLeft');
  expect((await expectReproduced(card('Density'), files)).command).toContain('--adjust 0.89');

  await control('A curve for each').selectOption('species');
  const { printed } = await expectReproduced(card('Density'), files);
  const shown = await card('Density')
    .getByRole('row', { name: /Gentoo 123/ })
    .getByRole('cell')
    .nth(3)
    .textContent();
  expect(Number(/Gentoo ([\d.]+)/.exec(printed)[1]).toPrecision(4)).toBe(shown);

  await control('Jointly with').selectOption('bill_depth_mm');
  expect((await expectReproduced(card('Density'), files)).command).toContain('--joint');

  await control('Smooth').check();
  await control('Vertical axis').selectOption('flipper_length_mm');
  expect((await expectReproduced(card('Smooth curve'), files)).command).toMatch(/smooth .*--target flipper/);
});

it('separates sources', async () => {
  const files = data('signals/foetal_ecg.csv');
  const { card, control, show } = await open(files);
  await show('Separate');
  await control('Sources').selectOption('4');
  const { table } = await expectReproduced(card('Independent sources'), files);
  expect(Object.keys(parseColumns(table))).toEqual(['time', 'ic1', 'ic2', 'ic3', 'ic4']);
});

it('classifies and regresses', async () => {
  const files = data('tabular/penguins.csv');
  const { card, control, show } = await open(files);
  await show('Classify and regress');
  await control('Method').selectOption('svm');
  expect((await expectReproduced(card('Classification'), files)).command).toContain(
    '--target species --method svm',
  );
  const accuracy = card('Classification').getByRole('row', { name: /^svm/ }).getByRole('cell').nth(1);
  expect(Number.parseFloat(await accuracy.textContent())).toBeGreaterThan(0.95);

  await control('Regress').check();
  await control('Target').selectOption('body_mass_g');
  await control('Method').selectOption('kernel-ridge');
  await control('Keep together in a fold').selectOption('island');
  expect((await expectReproduced(card('Regression'), files)).command).toContain('--group island');
});

it('clusters at the candidate that is clicked on the H(s) curve', async () => {
  const files = data('clustering/sipu_r15.csv');
  const { card, control, show } = await open(files);
  await show('Cluster');
  await control('Known labels').selectOption('class');
  const count = ({ table }) => new Set(parseColumns(table).cluster).size;
  expect(count(await expectReproduced(card('Clusters'), files))).toBe(15);

  await card('Scales').locator('[aria-label=candidate]').last().click();
  const clicked = await expectReproduced(card('Clusters'), files);
  expect(clicked.command).toContain('--method mean-shift --scale none --bandwidth');
  expect(await card('Scales').getByRole('button', { pressed: true }).textContent()).toContain(
    `${count(clicked)} cluster`,
  );

  await control('Method').selectOption('dbscan');
  expect((await expectReproduced(card('Clusters'), files)).command).not.toContain('--bandwidth');
});

it('sets radial beside clr for a BIOM file and its metadata, with the test', async () => {
  const files = data(
    'compositional/moving_pictures/sample-metadata.tsv',
    'compositional/moving_pictures/feature-table.hdf5.biom',
  );
  const { card, control, show } = await open(files);
  await show('Compositions');
  await control('Colour by, and test').selectOption('body-site');
  await control('Radial power').fill('9');
  const radial = await expectReproduced(card('Radial'), files);
  expect(radial.command).toContain(
    '--metadata sample-metadata.tsv --target body-site --geometry radial --power 0.5',
  );
  expect(radial.svg).toContain('left palm');
  expect((await expectReproduced(card('Centred log-ratio'), files)).table).not.toBe(radial.table);

  const { table, printed } = await expectReproduced(card('Radial: test'), files);
  const { statistic, p_value: p } = parseColumns(table);
  expect(printed.split(' ').map(Number)).toEqual([expect.closeTo(statistic[0], 10), p[0]]);
  expect(p[0]).toBeLessThan(0.001);

  await show('Classify and regress');
  await control('Target').selectOption('body-site');
  expect((await expectReproduced(card('Classification'), files)).command).toContain('--metadata');
});
