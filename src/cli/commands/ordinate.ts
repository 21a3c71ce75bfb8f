import { DEFAULT_POWER } from '../../analysis/geometry.ts';
import { planOrdinate, RANK_PAST_LIMIT } from '../../analysis/ordinate.ts';
import { MAX_GRAM_ROWS } from '../../machines/gram/matrix.ts';
import { kernelPcaOptions } from '../../machines/kernel-pca.ts';
import { entriesOf } from '../../schema/sheet.ts';
import { defineCommand } from '../framework/command.ts';
import { flag, shared } from '../framework/flags.ts';
import { aligned, counted } from '../framework/messages.ts';
import { readSampleSheet, tableFlags } from '../input/samples.ts';
import { kernelFlags, kernelOf } from '../machines/kernel.ts';
import { componentsFor, pictureFlags, reportSpace, spaceFlags } from '../machines/space.ts';

export default defineCommand({
  summary: 'Place samples on their kernel principal components or principal coordinates',
  description:
    'Reads ordinary tables, microbiome feature tables and distance matrices as they are. Writes each sample with its scores.',
  examples: [
    'kernelkit ordinate table.qza --metadata metadata.tsv --color body-site --plot sites.svg',
    'kernelkit ordinate counts.csv --geometry bray-curtis --output scores.csv',
  ],
  options: {
    ...spaceFlags,
    power: flag.number(`radial: raise each part to this power first (default: ${DEFAULT_POWER})`),
    depth: flag.number("thin each sample's counts to this many first", 'N'),
    components: flag.number(
      `the number of axes (default: ${kernelPcaOptions.components.default}, or as many as are drawn)`,
      'N',
    ),
    rank: flag.number(
      `approximate the kernel through N rows (default: ${RANK_PAST_LIMIT} past ${counted(MAX_GRAM_ROWS, 'row')})`,
      'N',
    ),
    seed: shared.seed,
  },
  flags: {
    ...tableFlags,
    ...kernelFlags,
    color: flag.text('NAME', 'the column that colours the plot, and is no data (default: the target)'),
    target: { ...shared.target, help: 'a column of labels or outcomes, which is no part of the data' },
    loadings: flag.outputFile("write each feature's loadings"),
    model: shared.model,
    ...pictureFlags,
  },
  async run(context) {
    const { target, color = target, loadings: path, axes, ellipses } = context.flags;
    const sheet = await readSampleSheet(context, [color]);
    context.rows = sheet;
    const exclude = [...(context.options.exclude ?? []), target, color].filter((name) => name !== undefined);
    const options = {
      components: componentsFor(axes),
      ...context.options,
      exclude,
      kernel: kernelOf(context.flags),
    };
    const result = await context.run(planOrdinate(sheet, options));
    const { selection, scores, features, taxa, loadings, eigenvalues, explainedVariance, drivers } = result;
    reportSpace(context, result);
    await context.write(selection.substitute(scores));
    await context.save(result.model);
    if (path !== undefined) {
      await context.writeTable(path, {
        feature: features,
        name: taxa,
        ...Object.fromEntries(entriesOf(loadings)),
      });
    }
    await context.plot(({ plotOrdination }) => {
      const colors =
        color === undefined ? {} : { color: selection.labels(color), label: selection.field(color).name };
      return plotOrdination(result, { ...colors, axes, ellipses });
    });

    const lines = scores.names.slice(0, 10).map((axis, k) => [
      axis,
      `${(100 * explainedVariance[k]).toFixed(1)}%`,
      drivers[k]
        .slice(0, 3)
        .map(({ name, loading }) => `${loading < 0 ? '-' : '+'} ${name}`)
        .join(', '),
    ]);
    const headings = ['axis', 'variance', features.length > 0 ? 'driven by' : ''];
    context.report({ eigenvalues, explainedVariance, drivers }, ...aligned([headings, ...lines]));
  },
});
