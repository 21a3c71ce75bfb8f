import { scaleScan } from '../../analysis/scale/stream.ts';
import { KernelkitError } from '../../core/errors.ts';
import { LIMITS } from '../../io/limits.ts';
import { defineCommand } from '../framework/command.ts';
import { shared } from '../framework/flags.ts';
import { counted, listed } from '../framework/messages.ts';
import { reportUnused, scan } from '../input/scan.ts';
import { curveFlags, outputFlags } from '../scaling/flags.ts';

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
    const input = await scan(context, {}, true);
    const limits = { run: context.run.bind(context), cells: LIMITS.cells };
    const fit = await scaleScan(input, { ...context.options, distribution, seed }, limits);
    const { model, options, chosen } = fit;
    await context.save(model);
    await context.plot(async (plots) =>
      chosen ? plots.plotKdiTuning(chosen.tuning) : plots.plotScaling(await fit.sample(), model),
    );
    await context.write(fit.batches());

    context.note(...fit.notes);
    const { names } = model.columns;
    context.report(
      {
        rows: input.rowCount,
        columns: names,
        alpha: options.alpha,
        spread: options.spread,
        bandwidths: model.bandwidths,
      },
      `Scaled ${counted(names.length, 'column')} of ${counted(input.rowCount, 'row')}: ${listed(names)}.`,
    );
    if (chosen) {
      const { method, score, best, minMax, quantile } = chosen.tuning;
      const scores = { best: best.score, minMax: minMax.score, quantile: quantile.score };
      context.report({ tuning: { rows: chosen.rows, method, score, ...scores } });
    }
    reportUnused(context, input, fit.decisions);
  },
});
