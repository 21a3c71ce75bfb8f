// The colour segmentation of a picture. Each distinct colour is clustered once, weighted by its pixels.
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import type { Table } from '../../core/table.ts';
import { type Clustering, planCluster } from '../cluster.ts';
import type { ClusterOptions } from './options.ts';
import { profilesOf } from './profiles.ts';

/** A row for each pixel, with up to three channels from 0 to 255. */
interface Pixels {
  pixels: Table;
  opacity?: Float64Array;
}

export interface Palette {
  /** The distinct colours, to 8 bits a channel. */
  colours: Table;
  /** The number of pixels of each that are not wholly transparent. */
  counts: Float64Array;
  /** The colour of each pixel. */
  indices: Int32Array;
}

export function paletteOf({ pixels, opacity }: Pixels): Palette {
  const seen = new Int32Array(256 ** pixels.columns.length);
  const indices = new Int32Array(pixels.rowCount);
  const firsts: number[] = [];
  const counts: number[] = [];
  for (let pixel = 0; pixel < indices.length; pixel++) {
    let key = 0;
    for (const channel of pixels.columns) key = key * 256 + Math.round(channel[pixel]);
    if (!seen[key]) {
      seen[key] = firsts.push(pixel);
      counts.push(0);
    }
    indices[pixel] = seen[key] - 1;
    if (opacity?.[pixel] !== 0) counts[seen[key] - 1]++;
  }
  const colours = pixels.withColumns(pixels.take(firsts).columns.map((channel) => channel.map(Math.round)));
  return { colours, counts: Float64Array.from(counts), indices };
}

/** Clusters the colours of a picture. The labels of the result are those of the palette's colours. */
export function* planSegments(
  picture: Pixels,
  options: ClusterOptions = {},
): Plan<Clustering & { palette: Palette }> {
  const distinct = paletteOf(picture);
  // A hyperplane takes no weights, so it is given every pixel.
  const byPixel = options.method === 'hyperplane' || 'reach' in options || 'maxIterations' in options;
  const { length } = distinct.indices;
  const palette = byPixel
    ? {
        colours: distinct.colours.take(distinct.indices),
        counts: new Float64Array(length).fill(1),
        indices: sequence(length),
      }
    : distinct;
  const { colours, counts } = palette;
  const settings = {
    scale: 'none',
    ...options,
    columns: colours.names,
    geometry: 'none',
    weights: byPixel ? undefined : counts,
  } as const;
  let result = yield* planCluster(colours, settings);
  // A picture in one colour is of no use, even where its colours have a single peak.
  const [strongest] = result.alternatives.toSorted((a, b) => b.strength - a.strength);
  if (result.profiles.length === 1 && strongest && !options.clusters && !options.maxClusters) {
    const shades = yield* planCluster(colours, strongest.options);
    const note = `The colours have a single peak, so they were cut into ${strongest.clusters} shades. Option clusters gives another number.`;
    result = { ...shades, notes: [...shades.notes, note] };
  }
  // What a picture fixes is no option of it.
  const isOption = (name: string) => !['columns', 'geometry', 'weights'].includes(name);
  const alternatives = result.alternatives.map((each) => ({
    ...each,
    options: Object.fromEntries(Object.entries(each.options).filter(([name]) => isOption(name))),
  }));
  return {
    ...result,
    decisions: result.decisions.filter(({ option }) => isOption(option)),
    alternatives,
    palette,
  };
}

/** The palette's colours with each cluster in its mean colour, and noise as it was. */
export function paint({ colours, counts }: Palette, labels: Int32Array): Table {
  const { profiles } = profilesOf(colours, colours.names, labels, counts);
  return colours.withColumns(
    colours.columns.map((channel, j) =>
      channel.map((own, colour) => profiles[labels[colour]]?.means[j] ?? own),
    ),
  );
}
