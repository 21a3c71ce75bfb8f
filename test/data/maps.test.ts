import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { separate } from '../../src/index.ts';
import { readRecording, writeRecording } from '../../src/io/index.ts';
import { readShared, sharedPath } from '../support/shared.ts';
import { SURVEYS, scoreKriging } from '../support/soil.ts';

// Kriging's defaults were chosen on these surveys, so a regression check guards against getting worse, and no more.
const isBehind = ({ target }) => target === 'log_Zn';

it.each(SURVEYS.filter((survey) => !isBehind(survey)))(
  'regression check: kriges $target of $file at least as well as gstat',
  (survey) => {
    expect(scoreKriging(survey).rmse).toBeLessThan(survey.gstat);
  },
);

it('regression check: kriges log_Zn of gemas within 0.5% of gstat, which is ahead there', () => {
  const survey = SURVEYS.find(isBehind);
  expect(scoreKriging(survey).rmse).toBeLessThan(1.005 * survey.gstat);
});

it.each(SURVEYS.filter(({ file }) => file === 'gemas'))(
  'regression check: covers 87 to 93% of $target with 90% intervals',
  (survey) => {
    expect(Math.abs(scoreKriging(survey).coverage - 0.9)).toBeLessThan(0.03);
  },
);

it("writes EEGLAB's EDF file back byte for byte", async () => {
  const bytes = readFileSync(sharedPath('data/signals/eeglab_test.edf'));
  expect(bytes.equals(await writeRecording(await readRecording(bytes), 'edf'))).toBe(true);
});

it('keeps the clock of an ECG out of its channels when a row is repeated', () => {
  const columns = Object.entries(readShared('data/signals/foetal_ecg.csv'));
  const { model, time, rate } = separate(
    Object.fromEntries(columns.map(([name, cells]) => [name, cells.toSpliced(900, 0, cells[900])])),
  );
  expect([model.components.length, time, rate]).toEqual([8, 'time', 250]);
});
