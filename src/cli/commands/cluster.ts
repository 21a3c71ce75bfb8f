import { KernelkitError } from '../../core/errors.ts';
import { optionError } from '../../core/options.ts';
import type { Table } from '../../core/table.ts';
import { chooseFields, doubtsAbout } from '../../schema/choose.ts';
import type { PipelineModel } from '../../workflow/pipeline/model.ts';
import { featuresAmong } from '../clustering/features.ts';
import { type Clustered, fitClusters, methodsOf } from '../clustering/fit.ts';
import { type ClusterContext, DEFAULT_POWER, flags, options } from '../clustering/flags.ts';
import { byPixel, readPalette, writeSegments } from '../clustering/pictures.ts';
import { reportAgreement, reportClusters } from '../clustering/summary.ts';
import { defineCommand } from '../framework/command.ts';
import { isPicture, refuseTableFlags } from '../input/pictures.ts';
import { readSamples, sampleFlags } from '../input/samples.ts';
import { unifiedLabels } from '../input/spellings.ts';

/** The most shades that colours with no clusters are cut into. */
const MOST_SHADES = 8;

export default defineCommand({
  summary: 'Find clusters of rows, or of the colours of a picture',
  description:
    'Adds a column "cluster", numbered from 0 by falling size, with -1 for noise. Nothing need be set: the radius is chosen from the data, and the alternatives are listed. A PNG file is segmented by colour.',
  examples: [
    'kernelkit cluster points.csv --output clustered.csv --plot clusters.svg',
    'kernelkit cluster points.csv --method dbscan --radius 0.3 --min-points 10',
    'kernelkit cluster photo.png --output segments.png',
  ],
  options,
  flags,
  run: (context) => (context.files.some(isPicture) ? clusterPicture(context) : clusterTable(context)),
});

async function clusterTable(context: ClusterContext): Promise<void> {
  const methods = methodsOf(context);
  const { weights: weighting, scale, output } = context.flags;
  if (isPicture(output ?? '')) {
    throw new KernelkitError(
      'invalid-option',
      'Only a picture can be written as PNG. To draw a table, use option plot.',
    );
  }
  // The target is only compared with, so a row that lacks it is still clustered.
  const { target, power } = context.flags;
  const implied = power === undefined ? undefined : 'radial';
  const { sheet, parts, taxa, geometry } = await readSamples(context, [weighting], {
    implied,
    keepTotals: true,
  });
  if (implied && geometry !== implied) throw optionError('geometry', 'radial for a power', geometry);
  const exclude = parts ? [] : (context.flags.exclude ?? []);
  const known = target === undefined ? undefined : sheet.field(target);
  const choice = {
    complete: true,
    roles: [weighting],
    target: undefined,
    exclude: known ? [...exclude, known.name] : exclude,
  };
  const given = parts ?? context.flags.columns;
  context.note(...doubtsAbout(sheet, { ...choice, columns: given }));
  const columns = given ?? featuresAmong(context, chooseFields(sheet, choice));
  const rows = context.select(sheet, { ...choice, columns });
  const weights = weighting === undefined ? undefined : rows.numbers(weighting);
  const map = { radial: { power: power ?? DEFAULT_POWER }, clr: { map: 'clr' as const }, none: undefined }[
    geometry
  ];
  const result = await fitClusters(context, rows.data, { methods, weights, map, scale });
  await context.write(rows.append({ cluster: result.clusterer.labels }));
  await finish(context, rows.data, result, weights, taxa);
  context.report({ rows: rows.data.rowCount, geometry, map });
  if (known)
    reportAgreement(context, known.name, unifiedLabels(context, rows, known.name), result.clusterer.labels);
}

async function clusterPicture(context: ClusterContext): Promise<void> {
  refuseTableFlags(context, [
    'columns',
    'exclude',
    'target',
    'weights',
    'power',
    ...Object.keys(sampleFlags),
  ]);
  // Mean shift leaves no pixel as noise, so DBSCAN is not tried in its place.
  const methods = methodsOf(context).slice(0, 1);
  const distinct = await readPalette(context, context.files);
  // A hyperplane takes no weights.
  const palette = methods[0] === 'hyperplane' ? byPixel(distinct) : distinct;
  const fit = (overrides?: object) =>
    fitClusters(context, palette.colours, {
      methods,
      weights: palette.counts,
      scale: context.flags.scale ?? 'none',
      overrides,
    });
  let result = await fit();
  // A picture in one colour is of no use, even where its colours have a single peak.
  const { clusterer } = result;
  if (clusterer.kind === 'mean-shift' && clusterer.sizes.length === 1 && !context.options.maxClusters) {
    const few = clusterer.candidates.filter(({ clusters }) => clusters > 1 && clusters <= MOST_SHADES);
    const [finest] = few.sort((a, b) => b.clusters - a.clusters);
    if (finest) {
      context.note('The colours have a single peak, so they were cut into shades at a finer bandwidth.');
      result = await fit({ bandwidth: finest.bandwidth, maxClusters: finest.clusters });
    }
  }
  await writeSegments(context, palette, result.clusterer.labels);
  await finish(context, palette.colours, result, palette.counts);
  context.report({ rows: palette.indices.length });
}

async function finish(
  context: ClusterContext,
  data: Table,
  result: Clustered,
  weights?: Float64Array,
  taxa?: readonly string[],
): Promise<void> {
  const { clusterer, model, scaled } = result;
  await context.save(model);
  await context.plot((plots) =>
    clusterer.kind === 'hyperplane'
      ? plots.plotHyperplane(scaled, clusterer)
      : plots.plotClusters(data, model as PipelineModel),
  );
  reportClusters(context, data, result, weights, taxa);
}
