// npm run bench:workbench -- [ROWS…] [--only PATTERN] [--write]
// Times the workbench in Chromium: opening a table, its sliders, and each view's first result.
// PATTERN picks jobs by name, as in --only 'cluster slider'.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { createRandom } from '../src/core/random.ts';
import { writeSheet } from '../src/io/write.ts';
import { launchChromium, settled, startExplore } from '../test/support/browser.ts';
import { peakKbOf } from './harness/memory.ts';
import { print, publish, row, whole } from './harness/report.ts';

/** With this many rows, the milliseconds in which a slider should redraw, and that the page's thread may pause. */
const TARGET = { rows: 100_000, ms: 50, pause: 100 };
/** The size of the table of compositions. */
const [SAMPLES, TAXA] = [1000, 500];
/** Each view, with the label of its slider and of its second kind of job. */
const VIEWS = [
  { view: 'Scale', slider: 'Alpha' },
  { view: 'Density', slider: 'Bandwidth factor', other: 'Smooth' },
  { view: 'Separate' },
  { view: 'Classify', other: 'Regress' },
  { view: 'Cluster', slider: 'Number of clusters' },
];

const { values: flags, positionals } = parseArgs({
  options: { only: { type: 'string' }, write: { type: 'boolean' } },
  allowPositionals: true,
});
const wanted = new RegExp(flags.only ?? '', 'i');

/** Eight columns of awkward shapes, and a class. */
function tableOf(length: number) {
  const { normal, uniform, index } = createRandom(1);
  const kind = Array.from({ length }, () => index(3));
  const column = (draw: (row: number) => number) =>
    Float64Array.from({ length }, (_, row) => Number(draw(row).toPrecision(6)));
  return {
    skewed: column(() => Math.exp(normal())),
    peaks: column((row) => 5 * kind[row] + normal()),
    heavy: column(() => normal() / Math.sqrt(uniform())),
    zeros: column(() => (uniform() < 0.8 ? 0 : -Math.log(uniform()))),
    ties: column(() => index(40)),
    even: column(uniform),
    bell: column(normal),
    linked: column((row) => (kind[row] - 1) ** 2 + normal()),
    kind: kind.map((code) => 'abc'[code]),
  };
}

/** Counts of taxa in two groups of samples. About three in four are zero. */
function countsOf(length: number) {
  const { normal, index } = createRandom(2);
  const groups = Array.from({ length }, () => index(2));
  const taxa = Array.from({ length: TAXA }, (_, j) => {
    const shift = normal() / 2;
    return [
      `taxon ${j + 1}`,
      Float64Array.from(groups, (group) => Math.floor(Math.exp(3 * normal() - 2 + group * shift))),
    ];
  });
  return { ...Object.fromEntries(taxa), group: groups.map((group) => 'ab'[group]) };
}

/** Moves a slider to each of its stops. A redraw lasts from the input event until the new picture has been painted. */
const SWEEP = `async (slider) => {
  const frame = slider.closest('.view').querySelector('.picture').parentElement;
  const times = [];
  for (let stop = 0; stop <= slider.max; stop++) {
    if (stop === slider.valueAsNumber) continue;
    const drawn = new Promise((done) =>
      new MutationObserver(() => frame.ariaBusy === 'false' && done()).observe(frame, { attributeFilter: ['aria-busy'] }),
    );
    const start = performance.now();
    slider.value = stop;
    slider.dispatchEvent(new Event('input'));
    await drawn;
    await new Promise((done) => requestAnimationFrame(() => scheduler.postTask(done)));
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b);
}`;

const folder = mkdtempSync(join(tmpdir(), 'kernelkit-bench-'));
const [path, countsPath] = [join(folder, 'table.csv'), join(folder, 'counts.csv')];
const [browser, server] = await Promise.all([launchChromium(), startExplore()]);
const devtools = await browser.newBrowserCDPSession();

/** The peak resident memory so far of the process that runs the page and its workers. Only Linux tells it. */
async function peakMb(): Promise<string> {
  if (process.platform !== 'linux') return '';
  const { processInfo } = await devtools.send('SystemInfo.getProcessInfo');
  const pages = processInfo.filter(({ type }) => type === 'renderer');
  return whole(Math.max(...pages.map(({ id }) => peakKbOf(id))) / 1024);
}

print(`Chromium ${browser.version()}.\n`);
row(['Rows', 'Job', 'ms', 'Longest pause, ms', 'Peak MB so far', 'Target']);
row(['--:', '---', '--:', '--:', '--:', '---']);

try {
  for (const rows of positionals.length > 0 ? positionals.map(Number) : [TARGET.rows]) {
    writeFileSync(path, await writeSheet(tableOf(rows)));
    const page = await browser.newPage({ viewport: { width: 1280, height: 900 } });
    page.setDefaultTimeout(600_000);
    await page.goto(server.url);
    await page.evaluate(`var pauses = [];
      new PerformanceObserver((list) => pauses.push(...list.getEntries())).observe({ type: 'longtask' })`);
    const report = async (job: string, ms: string, verdict = '') => {
      const pause: number = await page.evaluate(
        'Math.max(0, ...pauses.splice(0).map(({ duration }) => duration))',
      );
      const paused =
        rows === TARGET.rows && pause > TARGET.pause ? `Pause of ${TARGET.pause} ms **missed**` : '';
      if (wanted.test(job))
        row([
          whole(rows),
          job,
          ms,
          pause ? whole(pause) : 'none',
          await peakMb(),
          `${verdict} ${paused}`.trim(),
        ]);
    };
    const time = async (job: string, act: () => Promise<unknown>) => {
      const start = performance.now();
      await act();
      await settled(page);
      const [error] = await page.getByRole('alert').allTextContents();
      await report(job, whole(performance.now() - start), error);
    };
    const sweep = async (label: string, job: string) => {
      const slider = await page.getByLabel(label, { exact: true }).elementHandle();
      const times: number[] = await (await page.evaluateHandle(SWEEP)).evaluate((run, it) => run(it), slider);
      const [median, slowest] = [times[times.length >> 1], times[times.length - 1]];
      const verdict = `${TARGET.ms} ms${slowest > TARGET.ms ? ` **missed** at ${times.filter((ms) => ms > TARGET.ms).length} of ${times.length} stops` : ''}`;
      await report(job, `${whole(median)} (slowest ${whole(slowest)})`, rows === TARGET.rows ? verdict : '');
      await settled(page);
    };

    await time('Open the file', () => page.getByLabel('Open a file').setInputFiles(path));
    for (const { view, slider, other } of VIEWS) {
      const isSwept = slider && wanted.test(`${view} slider`);
      const hasOther = other && wanted.test(other);
      if (!wanted.test(view) && !isSwept && !hasOther) continue;
      await time(view, () => page.getByRole('tab', { name: view }).click());
      if (isSwept) await sweep(slider, `${view} slider`);
      if (hasOther) await time(other, () => page.getByLabel(other, { exact: true }).check());
    }
    if (wanted.test('Compositions')) {
      const samples = Math.min(rows, SAMPLES);
      writeFileSync(countsPath, await writeSheet(countsOf(samples)));
      await time(`Compositions: open ${whole(samples)} × ${TAXA}`, () =>
        page.getByLabel('Open a file').setInputFiles(countsPath),
      );
      await time(`Compositions: two maps and two tests, on ${whole(samples)} × ${TAXA}`, () =>
        page.getByRole('tab', { name: 'Compositions' }).click(),
      );
    }
    await page.close();
  }
} finally {
  server.stop();
  await browser.close();
  rmSync(folder, { recursive: true });
}
if (flags.write) publish('workbench');
