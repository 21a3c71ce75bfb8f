import { KernelkitError } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import { sequence } from '../../core/random.ts';
import type { KdiOptions } from '../../scaling/options.ts';
import type { Selection } from '../../schema/select.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { shared } from '../framework/flags.ts';
import { brief, counted, listed } from '../framework/messages.ts';
import { type Scan, scan } from '../input/scan.ts';
import { fitScan } from '../scaling/fit-scan.ts';
import { curveFlags, outputFlags } from '../scaling/flags.ts';
import { sampleScan } from '../scaling/gather.ts';
import { reportUnused, squeezeWatch } from '../scaling/summaries.ts';

/** Alpha is chosen, and histograms are drawn, from about this many rows. The fit uses every row. */
const SAMPLE_ROWS = 100_000;

export default defineCommand({
  summary: 'Scale the numeric columns by the kernel density integral transform',
  description: 'Text, identifier and target columns pass through as typed. Files of any size are streamed.',
  examples: [
    'kernelkit scale houses.csv --target price --output scaled.csv --model scaler.json',
    'kernelkit scale houses.csv --target price --alpha auto --plot alphas.svg',
    'kernelkit scale part-*.csv.gz --distribution normal --output scaled.parquet',
  ],
  options: {
    ...curveFlags,
    alpha: {
      ...curveFlags.alpha,
      takes: 'NUMBER|auto',
      help: `${curveFlags.alpha.help}; auto chooses it to predict --target`,
    },
    outside: outputFlags.outside,
  },
  flags: {
    distribution: outputFlags.distribution,
    ...shared,
    target: { ...shared.target, help: 'the column to predict, which is left as it is' },
  },
  async run(context) {
    const { distribution, output, seed } = context.flags;
    if (output === 'normal' || output === 'uniform') {
      throw new KernelkitError(
        'invalid-option',
        `--output names a file. For ${output} values, pass --distribution ${output}.`,
      );
    }
    const { alpha, ...shape } = { ...context.options, output: distribution };
    const input = await scan(context, {}, true);
    const tuning =
      String(alpha).toLowerCase() === 'auto' ? await chooseAlpha(context, input, shape) : undefined;
    const options = { ...shape, ...(tuning ? { alpha: tuning.alpha, spread: tuning.spread } : { alpha }) };
    const model = await fitScan(context, input, options);

    let last: Selection | undefined;
    const watch = squeezeWatch(input.rowCount, model.curves.length);
    async function* scaled() {
      for await (last of input.batches()) {
        const levels = model.transform(last.data);
        watch.add(levels);
        yield last.replace(levels);
      }
    }
    await context.save(model);
    await context.plot(async (plots) => {
      if (tuning) return plots.plotKdiTuning(tuning);
      return plots.plotScaling((input.whole ?? (await sampleScan(input, SAMPLE_ROWS, seed))).data, model);
    });
    await context.write(scaled());

    const { names } = model.columns;
    const squeezed =
      (options.alpha ?? options.spread ?? distribution) === undefined ? watch.squeezed(names) : [];
    if (squeezed.length > 0) {
      context.warn(
        `A few far values squeeze most of the others together in ${listed(squeezed)}. To spread them out, pass --spread robust.`,
      );
    }
    context.report(
      {
        rows: input.rowCount,
        columns: names,
        alpha: options.alpha ?? 1,
        spread: options.spread ?? 'sd',
        bandwidths: model.bandwidths,
      },
      `Scaled ${counted(names.length, 'column')} of ${counted(input.rowCount, 'row')}: ${listed(names)}.`,
    );
    if (last) reportUnused(context, last);
  },
});

/** Chooses alpha and spread by cross-validation, on the rows that have a target. */
async function chooseAlpha(context: Context, input: Scan, shape: Omit<KdiOptions, 'alpha'>) {
  const { target, seed } = context.flags;
  if (target === undefined) {
    throw new KernelkitError(
      'invalid-option',
      '--alpha auto needs --target, the column that the scaled ones should predict.',
    );
  }
  const [{ planKdiTuning }, { SCORE_LABELS }] = await Promise.all([
    import('../../workflow/tune-kdi.ts'),
    import('../../workflow/scoring.ts'),
  ]);
  const { data, labels } = await sampleScan(input, SAMPLE_ROWS, seed);
  const labelled = sequence(data.rowCount).filter((row) => labels[row] !== null);
  const targets = Array.from(labelled, (row) => labels[row] as Label);
  const tuning = await context.run(planKdiTuning(data.take(labelled), targets, { ...shape, seed }));
  const { method, score, best, minMax, quantile } = tuning;
  context.report(
    {
      tuning: {
        rows: labelled.length,
        method,
        score,
        best: best.score,
        minMax: minMax.score,
        quantile: quantile.score,
      },
    },
    `Chose --alpha ${tuning.alpha} --spread ${tuning.spread}, by cross-validating ${method} on ${counted(labelled.length, 'row')}.`,
    `${SCORE_LABELS[score]}: ${brief(best.score)}, against ${brief(minMax.score)} for min-max scaling and ${brief(quantile.score)} for quantiles.`,
  );
  return tuning;
}
