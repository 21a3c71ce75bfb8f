import { planSeparation } from '../../analysis/separate.ts';
import { ica } from '../../pursuit/ica/estimator.ts';
import type { IcaModel } from '../../pursuit/ica/model.ts';
import { planIca } from '../../pursuit/ica.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { aligned, counted, listed } from '../framework/messages.ts';
import { methodFlags } from '../framework/method-flags.ts';
import { isPicture } from '../input/pictures.ts';
import { readBlends, writeLayers } from '../pursuit/layers.ts';

const options = {
  ...methodFlags([ica]),
  time: flag.text('NAME', 'the clock, which is no channel (default: a column that looks like one)'),
  columns: shared.columns,
  exclude: shared.exclude,
  types: shared.types,
  target: flag.text('NAME', 'a column of labels, which is no channel'),
  seed: shared.seed,
};

const flags = {
  remove: flag.names('write the channels without these sources, in place of the sources', 'ic1,ic2'),
  model: shared.model,
  plot: shared.plot,
};

type IcaContext = Context<typeof options, typeof flags>;

export default defineCommand({
  summary: 'Separate mixed channels or pictures into independent sources',
  description:
    'The sources ic1, ic2, … take the place of the channels. PNG files of one size are blends of the same layers, and --output layer.png writes those to layer-ic1.png, layer-ic2.png, ….',
  examples: [
    'kernelkit ica ecg.csv --output sources.csv --plot sources.svg',
    'kernelkit ica ecg.csv --remove ic1,ic2 --output cleaned.csv',
    'kernelkit ica first.png second.png --output layer.png',
  ],
  options,
  flags,
  async run(context) {
    const model = await (context.files.some(isPicture) ? unmixPictures(context) : unmixTable(context));
    await context.save(model);
    const { columns, components, negentropies, rank, converged, means, mixing, unmixing } = model;
    context.report(
      { columns: columns.names, components, rank, converged, negentropies, means, mixing, unmixing },
      `Found ${counted(components.length, 'source')} in ${listed(columns.names)}.`,
      ...aligned([
        ['source', 'negentropy'],
        ...components.map((name, k) => [name, negentropies[k].toFixed(3)]),
      ]),
    );
  },
});

/** A source may be typed as `ic2`, `IC2` or `2`. */
export const sourceName = (typed: string) => typed.toLowerCase().replace(/^(?=\d)/, 'ic');

async function unmixTable(context: IcaContext): Promise<IcaModel> {
  const {
    model,
    selection: rows,
    time,
    decisions,
  } = await context.run(planSeparation(await context.read(), context.options));
  context.decide(decisions);
  context.note(...rows.notes);
  const unwanted = context.flags.remove?.map(sourceName);
  await context.write(
    unwanted ? rows.replace(model.remove(rows.data, unwanted)) : rows.substitute(model.transform(rows.data)),
  );
  await context.plot((plots) => plots.plotSources(rows.data, model, time ? rows.numbers(time) : undefined));
  context.report({ rows: rows.data.rowCount, rowsLeftOut: rows.leftOut });
  return model;
}

async function unmixPictures(context: IcaContext): Promise<IcaModel> {
  const blends = await readBlends(context);
  const model = await context.run(planIca(blends.data, { differences: true, ...context.options }));
  await writeLayers(context, blends, model.transform(blends.data));
  await context.plot((plots) => plots.plotSources(blends.data, model));
  return model;
}
