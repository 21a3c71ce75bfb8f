// Finds a foetal heartbeat among a mother's electrodes: npx tsx examples/heartbeat.ts FILE
// The file has a column `time`, in seconds, and one for each electrode. Writes heartbeat.svg.
import { writeFileSync } from 'node:fs';
import { fitIca } from 'kernelkit';
import { readFileSheet, select } from 'kernelkit/io';
import { plotSources, renderSvg } from 'kernelkit/plot';

const rows = select(await readFileSheet(process.argv[2]), { roles: ['time'] });
const time = rows.numbers('time');
const model = fitIca(rows.data);

/** The seconds between spikes of over half the greatest size. No heart beats twice in a quarter of a second. */
function intervals(source: Float64Array): number[] {
  const threshold = source.reduce((most, value) => Math.max(most, Math.abs(value)), 0) / 2;
  const beats: number[] = [];
  for (const [row, value] of source.entries()) {
    if (Math.abs(value) > threshold && time[row] - (beats.at(-1) ?? -Infinity) > 0.25) beats.push(time[row]);
  }
  return beats.slice(1).map((beat, k) => beat - beats[k]);
}

for (const [k, source] of model.transform(rows.data).columns.entries()) {
  const gaps = intervals(source);
  const mean = gaps.reduce((sum, gap) => sum + gap, 0) / gaps.length;
  const regular = gaps.length > 3 && gaps.every((gap) => Math.abs(gap - mean) < 0.2 * mean);
  console.log(
    `${model.components[k]}: ${regular ? `${Math.round(60 / mean)} beats a minute` : 'no regular beat'}`,
  );
}
writeFileSync('heartbeat.svg', renderSvg(plotSources(rows.data, model, time)));
