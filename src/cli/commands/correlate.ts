import { kdiCorrelation } from '../../scaling/correlation.ts';
import { toSheet } from '../../schema/sheet.ts';
import { defineCommand } from '../framework/command.ts';
import { shared } from '../framework/flags.ts';
import { counted, listed } from '../framework/messages.ts';
import { scan } from '../input/scan.ts';
import { curveFlags } from '../scaling/flags.ts';
import { gatherScan } from '../scaling/gather.ts';
import { reportUnused, strongestPairs, thinPairs } from '../scaling/summaries.ts';

export default defineCommand({
  summary: 'Correlate the numeric columns after the KDI transform',
  description:
    "Alpha 0 gives Spearman's correlation and inf Pearson's. Each pair uses the rows that have both values.",
  examples: ['kernelkit correlate housing.csv --plot correlations.svg'],
  options: curveFlags,
  flags: {
    columns: shared.columns,
    exclude: shared.exclude,
    target: { ...shared.target, help: 'a column to leave out' },
    plot: shared.plot,
  },
  async run(context) {
    const { data, last } = await gatherScan(await scan(context));
    const matrix = kdiCorrelation(data, context.options);
    const { names, columns } = matrix;
    let heading = 'column';
    while (names.includes(heading)) heading += '_';
    await context.write(toSheet({ [heading]: names }).append(matrix));
    await context.plot((plots) => plots.plotCorrelation(matrix));
    const flat = names.filter((_, j) => Number.isNaN(columns[j][j]));
    if (flat.length > 0) context.warn(`A constant or empty column has no correlations: ${listed(flat)}.`);
    const thin = thinPairs(data);
    if (thin.length > 0) context.warn(`These pairs have under 10 rows in common: ${listed(thin, 6)}.`);
    const strongest = strongestPairs(matrix);
    context.report(
      { rows: data.rowCount, columns: names, correlations: columns },
      `Correlated ${counted(names.length, 'column')} of ${counted(data.rowCount, 'row')}: ${listed(names)}.`,
      ...(strongest.length > 0 ? [`Strongest: ${strongest.join(', ')}.`] : []),
    );
    reportUnused(context, last, 'Not used');
  },
});
