import { planSegments } from '../../analysis/cluster/colours.ts';
import { CLUSTERERS, METRICS, SCALES } from '../../analysis/cluster/options.ts';
import { type Clustering, planCluster } from '../../analysis/cluster.ts';
import { DEFAULT_POWER } from '../../analysis/geometry.ts';
import { KernelkitError } from '../../core/errors.ts';
import type { PipelineModel } from '../../workflow/pipeline/model.ts';
import { readOnePicture, writeSegments } from '../clustering/pictures.ts';
import { reportClusters } from '../clustering/summary.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { methodFlags } from '../framework/method-flags.ts';
import { isPicture } from '../input/pictures.ts';
import { geometryFlag, readSampleSheet, tableFlags } from '../input/samples.ts';

const tableOptions = {
  geometry: geometryFlag,
  power: flag.number(`radial: raise each part to this power first (default: ${DEFAULT_POWER})`),
  weights: flag.text('NAME', 'a column of weights or counts'),
  target: flag.text('NAME', 'a column of known groups, to compare the clusters with'),
  columns: shared.columns,
  exclude: shared.exclude,
  types: shared.types,
};

const options = {
  method: flag.choice(
    CLUSTERERS.map(({ name }) => name),
    'how groups are found (default: the one that the other flags belong to, or else cluster-tree)',
  ),
  metric: flag.choice(
    METRICS,
    'the distance between rows (default: great-circle for a latitude and a longitude, or else euclidean)',
  ),
  scale: flag.choice(
    SCALES,
    'how columns are scaled first (default: kdi if they are in unlike units and no radius is given)',
  ),
  components: flag.number('cluster so many principal components', 'N'),
  ...methodFlags(CLUSTERERS),
  ...tableOptions,
  seed: shared.seed,
};

const flags = { ...tableFlags, model: shared.model, plot: shared.plot };

type ClusterContext = Context<typeof options, typeof flags>;

export default defineCommand({
  summary: 'Find clusters of rows, or of the colours of a picture',
  description:
    'Adds a column "cluster", numbered from 0 by falling size, with -1 for noise. Nothing need be set: the number of clusters is chosen from the data, and the alternatives are listed. A PNG file is segmented by colour.',
  examples: [
    'kernelkit cluster points.csv --output clustered.csv --plot clusters.svg',
    'kernelkit cluster customers.csv --clusters 4',
    'kernelkit cluster points.csv --method dbscan --radius 0.3 --min-points 10',
    'kernelkit cluster photo.png --clusters 8 --output segments.png',
  ],
  options,
  flags,
  run: (context) => (context.files.some(isPicture) ? clusterPicture(context) : clusterTable(context)),
});

/** The command on a table. The workbench passes a `plan` that cuts the tree of an earlier run. */
export async function clusterTable(context: ClusterContext, plan = planCluster): Promise<void> {
  if (isPicture(context.flags.output ?? '')) {
    throw new KernelkitError(
      'invalid-option',
      'Only a picture can be written as PNG. To draw a table, use option plot.',
    );
  }
  const sheet = await readSampleSheet(context, [context.options.weights]);
  context.rows = sheet;
  const result = await context.run(plan(sheet, context.options));
  const { selection, clusterer } = result;
  await context.write(selection.append({ cluster: clusterer.labels }));
  context.report({ rows: selection.rows.length, rowsLeftOut: selection.leftOut });
  await finish(context, result);
}

async function clusterPicture(context: ClusterContext): Promise<void> {
  const given = { ...context.options, ...context.flags };
  const stray = Object.keys({ ...tableOptions, ...tableFlags }).find((name) => name in given);
  if (stray) throw new KernelkitError('invalid-option', `Option ${stray} is for tables, not pictures.`);
  const picture = await readOnePicture(context, context.files);
  const result = await context.run(planSegments(picture, context.options));
  await writeSegments(context, picture, result.palette, result.labels);
  context.report({ rows: picture.pixels.rowCount });
  await finish(context, result);
}

async function finish(context: ClusterContext, result: Clustering): Promise<void> {
  const { clusterer, model, selection } = result;
  context.decide(result.decisions);
  context.note(...result.notes);
  context.warn(...result.warnings);
  await context.save(model);
  await context.plot((plots) =>
    clusterer.kind === 'hyperplane'
      ? plots.plotHyperplane(
          model.kind === 'pipeline' ? model.transform(selection.data) : selection.data,
          clusterer,
        )
      : plots.plotClusters(selection.data, model as PipelineModel),
  );
  reportClusters(context, result);
}
