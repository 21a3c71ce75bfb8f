import { correlateChosen, PAIRS } from '../../analysis/correlate.ts';
import { gatherScan } from '../../schema/gather.ts';
import { toSheet } from '../../schema/sheet.ts';
import { defineCommand } from '../framework/command.ts';
import { shared } from '../framework/flags.ts';
import { counted, listed } from '../framework/messages.ts';
import { reportUnused, scan } from '../input/scan.ts';
import { curveFlags } from '../scaling/flags.ts';

export default defineCommand({
  summary: 'Correlate the numeric columns after the KDI transform',
  description:
    "Alpha 0 gives Spearman's correlation and inf Pearson's. Each pair uses the rows that have both values.",
  examples: ['kernelkit correlate housing.csv --plot correlations.svg'],
  options: curveFlags,
  flags: {
    columns: shared.columns,
    exclude: shared.exclude,
    types: shared.types,
    target: { ...shared.target, help: 'a column to leave out' },
    plot: shared.plot,
  },
  async run(context) {
    const input = await scan(context, PAIRS);
    const data = await gatherScan(input);
    const { correlations, strongest, decisions, warnings } = correlateChosen(
      data,
      input.last,
      context.options,
    );
    const { names, columns } = correlations;
    let heading = 'column';
    while (names.includes(heading)) heading += '_';
    await context.write(toSheet({ [heading]: names }).append(correlations));
    await context.plot((plots) => plots.plotCorrelation(correlations));
    context.warn(...warnings);
    const pairs = strongest.map(({ columns: pair, value }) => `${pair.join(' with ')} (${value.toFixed(2)})`);
    context.report(
      { rows: data.rowCount, columns: names, correlations: columns },
      `Correlated ${counted(names.length, 'column')} of ${counted(data.rowCount, 'row')}: ${listed(names)}.`,
      ...(pairs.length > 0 ? [`Strongest: ${pairs.join(', ')}.`] : []),
    );
    reportUnused(context, input, decisions);
  },
});
