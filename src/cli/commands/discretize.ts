import { discretizeChosen } from '../../analysis/discretize.ts';
import { discretizer } from '../../scaling/discretizer-estimator.ts';
import { gatherScan } from '../../schema/gather.ts';
import { defineCommand } from '../framework/command.ts';
import { flag, shared } from '../framework/flags.ts';
import { aligned, brief, counted } from '../framework/messages.ts';
import { methodFlags } from '../framework/method-flags.ts';
import { reportUnused, scan } from '../input/scan.ts';
import { curveFlags } from '../scaling/flags.ts';

const LISTED = 40;

export default defineCommand({
  summary: 'Replace each numeric column with its natural bins',
  description:
    'Bins are numbered from 0, and cut where the density dips. The other columns pass through as typed.',
  examples: ['kernelkit discretize geyser.csv --plot bins.svg --output bins.csv'],
  options: { ...curveFlags, ...methodFlags([discretizer]) },
  flags: {
    probabilities: flag.switch('add the probability of each bin'),
    columns: shared.columns,
    exclude: shared.exclude,
    types: shared.types,
    target: { ...shared.target, help: 'a column that is left as it is' },
    model: shared.model,
    plot: shared.plot,
  },
  async run(context) {
    const input = await scan(context, {}, true);
    const data = await gatherScan(input);
    const { model, decisions } = discretizeChosen(data, input.last, context.options);
    async function* binned() {
      for await (const rows of input.batches()) {
        const sheet = rows.replace(model.transform(rows.data));
        yield context.flags.probabilities ? sheet.append(model.predictProba(rows.data)) : sheet;
      }
    }
    await context.write(binned());
    await context.save(model);
    await context.plot((plots) => plots.plotBins(data, model));
    const { names, rowCount } = data;
    const { edges, centers } = model;
    const cutsOf = (j: number) =>
      edges[j]
        .slice(1, -1)
        .map((cut) => brief(cut, 6))
        .join(', ');
    context.report(
      { rows: rowCount, columns: names, edges, centers },
      `Binned ${counted(names.length, 'column')} of ${counted(rowCount, 'row')}.`,
      ...aligned([
        ['column', 'bins', 'cut at'],
        ...names.slice(0, LISTED).map((name, j) => [name, centers[j].length, cutsOf(j)]),
      ]),
      ...(names.length > LISTED ? [`--json lists the other ${names.length - LISTED}.`] : []),
    );
    reportUnused(context, input, decisions);
  },
});
