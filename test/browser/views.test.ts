// Each view on a real file: a control is moved, and the downloads are compared with the command line's.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { loadModel } from '../../src/index.ts';
import { writeRecording } from '../../src/io/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { settled } from '../support/browser.ts';
import { parseColumns, sharedPath } from '../support/shared.ts';
import {
  codeOf,
  download,
  expectReproduced,
  expectTable,
  shellWith,
  tickedIn,
  upload,
  useWorkbench,
} from './page.ts';
import { visits } from './tables.ts';

const open = useWorkbench();
const data = (...names) => names.map((name) => sharedPath(`data/${name}`));

it('shows the columns of a file, with their types and missing counts', async () => {
  const { card } = await open(data('tabular/penguins.csv'));
  await card('Columns').getByRole('heading', { name: '344 rows, 8 columns', level: 2 }).waitFor();
  const cellsOf = (name) =>
    card('Columns')
      .getByRole('row', { name })
      .first()
      .locator('option:checked, td:not(:has(select))')
      .allTextContents();
  expect(await cellsOf(/^body_mass_g/)).toEqual(['auto: number', '2', '', '2700 to 6300']);
  expect(await cellsOf(/^sex/)).toEqual(['auto: category', '11', '', 'male, female']);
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
  expect((await expectReproduced(card('Density'), files)).table).toContain('Gentoo,');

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

it('cleans a recording of the sources that are switched off', async () => {
  const files = data('signals/eeglab_test.edf');
  const { page, card, control, show } = await open(files);
  await show('Separate');
  await control('Sources').selectOption('4');
  await settled(page);
  await page.getByLabel(/^ic1:/).uncheck();
  const shell = shellWith(files);
  shell.run(await codeOf(card('Cleaned channels'), 'Command'));
  const { name, bytes } = await download(card('Cleaned channels'), 'Recording');
  expect(name).toBe('eeglab_test-cleaned.edf');
  expect(bytes.equals(readFileSync(shell.path(name)))).toBe(true);
  expect(bytes.equals(readFileSync(files[0]))).toBe(false);
  rmSync(shell.path(name));
  writeFileSync(shell.path('program.mjs'), await codeOf(card('Cleaned channels'), 'TypeScript'));
  shell.run(`"${process.execPath}" program.mjs`);
  expect(bytes.equals(readFileSync(shell.path(name)))).toBe(true);

  // Another fit has other sources.
  await control('Sources').selectOption('3');
  await settled(page);
  expect(await tickedIn(page, 'Sources to keep')).toHaveLength(3);
});

it('separates the channels at the first rate of a recording that has two', async () => {
  const { pulse, weight, sleep } = visits();
  const channel = (label, rate, values) => ({ label, rate, samples: Float64Array.from(values) });
  const channels = [channel('a', 8, pulse), channel('b', 8, weight), channel('slow', 4, sleep.slice(0, 40))];
  const files = [upload('rates.edf', await writeRecording({ channels, annotations: [] }, 'edf'))];
  const { page, card, show } = await open(files);
  await show('Separate');
  expect(await tickedIn(page, 'Channels')).toEqual(['a', 'b']);
  await expectReproduced(card('Independent sources'), files);
});

it('classifies and regresses, with the best method marked, intervals and ONNX', async () => {
  const files = data('tabular/penguins.csv');
  const { card, control, show } = await open(files);
  await show('Classify and regress');
  const scores = card('Classification').getByRole('table').first().locator('tbody tr');
  const losses = (await scores.locator('td:last-child').allTextContents()).map(Number.parseFloat);
  expect(losses.length).toBeGreaterThan(3);
  const best = scores.filter({ hasText: 'best' }).locator('td:last-child');
  expect(Number.parseFloat(await best.textContent())).toBe(Math.min(...losses));
  expect(await card('Classification').locator('.picture').textContent()).toContain('Importance');

  await control('Method').selectOption('svm');
  expect((await expectReproduced(card('Classification'), files)).command).toContain(
    '--target species --method svm',
  );
  const accuracy = card('Classification').getByRole('row', { name: /^svm/ }).getByRole('cell').nth(1);
  expect(Number.parseFloat(await accuracy.textContent())).toBeGreaterThan(0.95);
  const [model, onnx] = [
    await download(card('Classification'), 'Model'),
    await download(card('Classification'), 'ONNX'),
  ];
  expect(onnx.bytes.equals(toOnnx(loadModel(model.text)))).toBe(true);

  await control('Regress').check();
  await control('Method').selectOption('kernel-ridge');
  await control('Target').selectOption('body_mass_g');
  await control('Keep together in a fold').selectOption('island');
  await control('Intervals').selectOption('0.8');
  const { command, table } = await expectReproduced(card('Intervals'), files);
  expect(command).toMatch(/--group island.*\n.*--level 0.8/);
  const { lower, predicted, upper } = parseColumns(table);
  expect(predicted.every((value, row) => lower[row] < value && value < upper[row])).toBe(true);
});

it('maps a regression with coordinates over the points of a grid', async () => {
  const files = data('soil/meuse.csv', 'soil/meuse_grid.csv');
  const { page, card, control, show } = await open(files.slice(0, 1));
  await show('Classify and regress');
  await control('Method').selectOption('least-squares');
  await page.getByRole('button', { name: 'None' }).click();
  await control('Target').selectOption('zinc');
  await control('Coordinate x').selectOption('x');
  await control('Coordinate y').selectOption('y');
  await control('Method').selectOption('kriging');
  await control('dist').check();
  await control('Add new rows').setInputFiles(files[1]);
  // The search for the covariance stops at a tolerance, and so magnifies differences in rounding.
  const { table } = await expectTable(card('Map'), shellWith(files), 1e-6);
  expect(parseColumns(table).upper).toHaveLength(3103);
  expect(await card('Map').locator('.picture').textContent()).toMatch(/Prediction.*Uncertainty/);
});

it('clusters into the number that is clicked or slid to', async () => {
  const files = data('clustering/sipu_r15.csv');
  const { card, control, show } = await open(files);
  await show('Cluster');
  await control('Known labels').selectOption('class');
  const count = ({ table }) => new Set(parseColumns(table).cluster).size;
  expect(count(await expectReproduced(card('Clusters'), files))).toBe(15);

  const offer = card('Clusters')
    .getByRole('button', { name: /^\d+ clusters/ })
    .first();
  await offer.click();
  const shell = shellWith(files);
  expect(count(await expectTable(card('Clusters'), shell))).toBe(
    Number.parseInt(await offer.textContent(), 10),
  );
  expect(await offer.getAttribute('aria-pressed')).toBe('true');

  await control('Number of clusters').fill('3');
  expect(count(await expectTable(card('Clusters'), shell))).toBe(4);

  await control('Method').selectOption('dbscan');
  expect((await expectReproduced(card('Clusters'), files)).command).not.toContain('--clusters');
});

it('draws each stop of the cluster slider, and then gives the table of the last', async () => {
  const files = data('clustering/sipu_s1.csv');
  const { card, control, show } = await open(files);
  await show('Cluster');
  const drawn = await control('Number of clusters').evaluate(async (slider) => {
    const picture = document.querySelector('.picture');
    const counts = [];
    for (const stop of [18, 2, 5]) {
      const changed = new Promise((done) => new MutationObserver(done).observe(picture, { childList: true }));
      slider.value = stop;
      slider.dispatchEvent(new Event('input'));
      await changed;
      counts.push(picture.querySelectorAll('[aria-label=line] path').length);
    }
    return counts;
  });
  expect(drawn).toEqual([19, 3, 6]);
  expect((await expectReproduced(card('Clusters'), files)).command).toContain('--clusters 6');

  await control('Method').selectOption('dbscan');
  await codeOf(card('Clusters'), 'Command');
  const [, radius, points] = /radius (\S+) and (\d+) points/.exec(await card('Clusters').textContent());
  const shown = async (label) =>
    Number((await control(label).getAttribute('placeholder')).replace('auto: ', ''));
  expect((await shown('Radius')) / radius).toBeCloseTo(1, 2);
  expect(await shown('Min points')).toBe(Number(points));
});

it('maps and tests a BIOM file with its metadata and taxonomy, with covariates and drivers', async () => {
  const files = data(
    ...['sample-metadata.tsv', 'feature-table.hdf5.biom', 'taxonomy.tsv'].map(
      (name) => `compositional/moving_pictures/${name}`,
    ),
  );
  const { page, card, control, show } = await open(files);
  await show('Compositions');
  await control('Colour by, and test').selectOption('body-site');
  await control('Radial power').fill('9');
  await page.getByRole('group', { name: 'Adjust for' }).getByLabel('days-since-experiment-start').check();
  const radial = await expectReproduced(card('Radial'), files);
  expect(radial.command).toMatch(/--metadata sample-metadata.tsv --taxonomy taxonomy.tsv .*--power 0.5/);
  expect(radial.svg).toContain('left palm');
  expect((await expectTable(card('Centred log-ratio'), shellWith(files))).table).not.toBe(radial.table);

  const { table, printed, drivers } = await expectReproduced(card('Radial: test'), files);
  const { comparison, r_squared: rSquared, p_value: p } = parseColumns(table);
  expect(printed.split(' ').map(Number)).toEqual([expect.closeTo(rSquared[0], 10), p[0]]);
  expect(p[0]).toBeLessThan(0.001);
  expect(drivers).toContain('Bacteroides');
  // Six pairs, the covariate and the dispersion follow the target, and all are on the page.
  expect(comparison).toHaveLength(9);
  await card('Radial: test').getByRole('cell', { name: 'dispersion of body-site' }).waitFor();

  await show('Classify and regress');
  await control('Target').selectOption('body-site');
  expect((await expectReproduced(card('Classification'), files)).command).toContain('--metadata');

  await control('Regress').check();
  await control('Target').selectOption('days-since-experiment-start');
  await control('Method').selectOption('kernel-ridge');
  const shell = shellWith(files);
  const applied = await expectTable(card('Intervals'), shell);
  writeFileSync(shell.path('program.mjs'), await codeOf(card('Intervals'), 'TypeScript'));
  const { upper } = parseColumns(shell.read(applied.name));
  rmSync(shell.path(applied.name));
  shell.run(`"${process.execPath}" program.mjs`);
  expect(parseColumns(shell.read(applied.name)).upper).toEqual(upper);
});
