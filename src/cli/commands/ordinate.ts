import type { Data } from '../../core/columns.ts';
import { MAX_GRAM_ROWS } from '../../machines/gram/matrix.ts';
import { type KernelPcaModel, type KernelPcaOptions, planKernelPca } from '../../machines/kernel-pca.ts';
import type { Step } from '../../workflow/steps.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { aligned } from '../framework/messages.ts';
import { unifiedLabels } from '../input/spellings.ts';
import { describeKernel } from '../machines/flags.ts';
import { inputFlags, readInput } from '../machines/input.ts';

const RANK_PAST_LIMIT = 1000;

export default defineCommand({
  summary: 'Place samples on their kernel principal components',
  description:
    'Reads ordinary tables, and BIOM, QIIME 2 and MetaPhlAn tables as they are. Writes each sample with its scores.',
  examples: [
    'kernelkit ordinate table.qza --metadata metadata.tsv --color body-site --plot sites.svg',
    'kernelkit ordinate counts.csv --geometry radial --power 0.5 --output scores.csv',
  ],
  options: {
    components: flag.number('the number of axes (default: 2)', 'N'),
    rank: flag.number('approximate the kernel through N rows (default: 1,000 past 15,000 rows)', 'N'),
    seed: shared.seed,
  },
  flags: {
    ...inputFlags,
    color: flag.text('NAME', 'the column that colours the plot, and is no data (default: the target)'),
    target: { ...shared.target, help: 'a column of labels or outcomes, which is no part of the data' },
    loadings: flag.outputFile("write each feature's loadings"),
    model: shared.model,
    plot: shared.plot,
  },
  async run(context) {
    const { target, color = target, loadings } = context.flags;
    const { rows, kernel, steps, taxa } = await readInput(context, [], [target, color]);
    const options = { ...context.options, kernel };
    if (options.rank === undefined && rows.data.rowCount > MAX_GRAM_ROWS) {
      options.rank = RANK_PAST_LIMIT;
      context.note(
        `The rows are too many for the exact kernel, so it is approximated with rank: ${options.rank}.`,
      );
    }
    const { saved, model } = await fit(context, rows.data, steps, options);
    await context.write(rows.substitute(model.scores));
    await context.save(saved);
    if (loadings !== undefined) {
      const columns = Object.fromEntries(
        model.loadings.names.map((name) => [name, model.loadings.column(name)]),
      );
      await context.writeTable(loadings, { feature: rows.names, name: taxa, ...columns });
    }
    await context.plot(({ plotOrdination }) => {
      const colors =
        color === undefined
          ? {}
          : { color: unifiedLabels(context, rows, color), label: rows.sheet.field(color).name };
      return plotOrdination(model, { ...colors, taxa });
    });

    const { eigenvalues, explainedVariance, scores } = model;
    const nameOf = (column: string) => taxa[model.columns.names.indexOf(column)];
    const drivers = scores.names.map((axis) =>
      model.drivers(axis).map((each) => ({ ...each, name: nameOf(each.column) })),
    );
    const axes = scores.names.slice(0, 10).map((axis, k) => [
      axis,
      `${(100 * explainedVariance[k]).toFixed(1)}%`,
      drivers[k]
        .slice(0, 3)
        .map(({ name, loading }) => `${loading < 0 ? '-' : '+'} ${name}`)
        .join(', '),
    ]);
    context.report(
      { kernel: model.kernel, eigenvalues, explainedVariance, drivers },
      `Kernel PCA with the ${describeKernel(model.kernel)}.`,
      ...aligned([['axis', 'variance', 'driven by'], ...axes]),
    );
  },
});

/** With steps before the kernel, what is saved is a pipeline, so that new rows go through them too. */
async function fit(context: Pick<Context, 'run'>, data: Data, steps: Step[], options: KernelPcaOptions) {
  if (steps.length === 0) {
    const model = await context.run(planKernelPca(data, options));
    return { saved: model, model };
  }
  const { planPipeline } = await import('../../workflow/pipeline.ts');
  const saved = await context.run(
    planPipeline(data, undefined, { steps: [...steps, { step: 'kernel-pca', ...options }] }),
  );
  return { saved, model: saved.steps.at(-1) as KernelPcaModel };
}
