import { expect, it } from 'vitest';
import { progressLine } from './progress.ts';

function play(isTTY, ...reports) {
  const written = [];
  let clock = 1000;
  const line = progressLine({ write: (text) => written.push(text), isTTY }, () => clock);
  for (const [elapsed, stage, fraction] of reports) {
    clock = 1000 + elapsed;
    line.update({ stage, fraction });
  }
  line.clear();
  return written;
}

it('shows nothing for a short job', () => {
  expect(play(true, [0, 'fit', 0], [300, 'fit', 0.9])).toEqual([]);
});

it("estimates the time left from the stage's own pace, and then clears its line", () => {
  const written = play(true, [0, 'tuning', 0], [60_000, 'fit', 0], [62_000, 'fit', 0.25]);
  expect(written.at(-2)).toMatch(/^\rfit █{5}░{15} 25%, about 6 s left/);
  expect(written.at(-1)).toBe('\r\x1b[K');
});

it('gives a log one plain line each half minute', () => {
  const reports = Array.from({ length: 80 }, (_, second) => [1000 * second, 'fit', second / 100]);
  expect(play(false, ...reports)).toEqual(['fit: 30%, about 70 s left\n', 'fit: 60%, about 40 s left\n']);
});
