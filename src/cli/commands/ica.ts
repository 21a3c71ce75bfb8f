import { planSeparation, type Separation } from '../../analysis/separate.ts';
import { ica, sourceName } from '../../pursuit/ica/estimator.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { aligned, counted, listed } from '../framework/messages.ts';
import { methodFlags } from '../framework/method-flags.ts';
import { isPicture } from '../input/pictures.ts';
import { readBlends, writeLayers } from '../pursuit/layers.ts';
import { readSignals, writeSignals } from '../pursuit/signals.ts';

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
    'The sources ic1, ic2, … take the place of the channels, in a table or a WAV, EDF or BDF recording. PNG files of one size are mixtures of the same layers, and --output layer.png writes those to layer-ic1.png, layer-ic2.png, ….',
  examples: [
    'kernelkit ica ecg.csv --output sources.csv --plot sources.svg',
    'kernelkit ica eeg.edf --high-pass 1 --remove ic1,ic2 --output cleaned.edf',
    'kernelkit ica first.png second.png --output layer.png',
  ],
  options,
  flags,
  alsoWrites: /\.(?:wav|edf|bdf)$/i,
  async run(context) {
    const { model, sources } = await (context.files.some(isPicture) ? unmixPictures : unmixSignals)(context);
    await context.save(model);
    const { columns, components, negentropies, rank, converged, means, mixing, unmixing } = model;
    context.report(
      { columns: columns.names, components, sources, rank, converged, negentropies, means, mixing, unmixing },
      `Found ${counted(components.length, 'source')} in ${listed(columns.names)}.`,
      ...aligned([
        ['source', 'variance', 'negentropy', 'strongest in'],
        ...sources.map(({ name, share, negentropy, strongest }) => [
          name,
          `${(100 * share).toFixed(1)}%`,
          negentropy.toFixed(3),
          strongest.join(', '),
        ]),
      ]),
    );
  },
});

async function unmixSignals(context: IcaContext): Promise<Separation> {
  const { sheet, signals } = await readSignals(context, context.files, context.options);
  // Channels at another rate were left out of the sheet already.
  const exclude = context.options.exclude?.filter((name) => !signals || sheet.find(name));
  const result = await context.run(
    planSeparation(sheet, { time: signals?.time, rate: signals?.rate, ...context.options, exclude }),
  );
  const { model, selection: rows, time, rate } = result;
  context.decide(result.decisions);
  context.note(...rows.notes);
  const unwanted = context.flags.remove?.map(sourceName);
  const output = unwanted
    ? rows.replace(model.remove(rows.data, unwanted))
    : rows.substitute(model.transform(rows.data));
  await writeSignals(context, output, signals ?? { time, rate }, unwanted ? [] : model.components);
  await context.plot((plots) => plots.plotSources(rows.data, model, time ? rows.numbers(time) : undefined));
  context.report({ rows: rows.data.rowCount, rowsLeftOut: rows.leftOut });
  return result;
}

async function unmixPictures(context: IcaContext): Promise<Separation> {
  const mixtures = await readBlends(context);
  const { data } = mixtures;
  const result = await context.run(
    planSeparation(data, { differences: true, columns: data.names, ...context.options }),
  );
  context.decide(result.decisions);
  await writeLayers(context, mixtures, result.model.transform(data));
  await context.plot((plots) => plots.plotSources(data, result.model));
  return result;
}
