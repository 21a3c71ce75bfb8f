// Pictures as the channels and sources of `kernelkit ica`.
import { concatenate } from '../../core/arrays.ts';
import { KernelkitError } from '../../core/errors.ts';
import { numberedNames, Table } from '../../core/table.ts';
import type { Picture } from '../../io/png.ts';
import { splitColumns } from '../../numeric/products.ts';
import { quantiles } from '../../numeric/quantile.ts';
import type { Context } from '../framework/context.ts';
import { isPicture, readPicture, refuseTableFlags } from '../input/pictures.ts';

/** A column for each picture, with its colours end to end; or for each colour of a single picture. */
export interface Mixtures {
  data: Table;
  width: number;
  height: number;
}

export async function readBlends(context: Context, files = context.files): Promise<Mixtures> {
  const { flags } = context;
  refuseTableFlags(context, ['remove', 'time', 'highPass', 'rate', 'columns', 'exclude', 'types', 'target']);
  if (!flags.json && !isPicture(flags.output ?? '')) {
    throw new KernelkitError('invalid-option', 'Name the layers with option output, such as layer.png.');
  }
  const pictures: Picture[] = [];
  for (const path of files) pictures.push(await readPicture(context, path));
  const { width, height, pixels } = pictures[0];
  const odd = pictures.findIndex((picture) => describe(picture) !== describe(pictures[0]));
  if (odd >= 0) {
    throw new KernelkitError(
      'invalid-data',
      `${files[odd]} is ${describe(pictures[odd])}, but ${files[0]} is ${describe(pictures[0])}. Mixtures must be alike.`,
    );
  }
  if (files.length > 1) {
    return {
      data: new Table(
        pictures.map((picture) => concatenate(picture.pixels.columns)),
        numberedNames('picture', files.length),
      ),
      width,
      height,
    };
  }
  if (pixels.columns.length > 1) return { data: pixels, width, height };
  throw new KernelkitError(
    'insufficient-data',
    `${files[0]} is one grey picture. Give two or more mixtures.`,
  );
}

/** Writes each source beside `--output`, stretched from black to white, since a source has no scale of its own. */
export async function writeLayers(
  context: Context,
  { width, height }: Mixtures,
  sources: Table,
): Promise<void> {
  const { output } = context.flags;
  if (output === undefined) return;
  const { encodePng } = await import('../../io/png.ts');
  const paths = sources.names.map((name) => output.replace(/(?=\.png$)|$/i, `-${name}`));
  const input = context.files.find((file) => paths.some((path) => baseName(path) === baseName(file)));
  if (input)
    throw new KernelkitError(
      'invalid-file',
      `A layer would be named like the input ${input}. Change option output.`,
    );
  for (const [k, source] of sources.columns.entries()) {
    const [black, white] = quantiles(source, [0.0005, 0.9995]);
    const levels = source.map((value) => (255 * (value - black)) / (white - black));
    const pixels = new Table(splitColumns(levels, width * height));
    await context.writeFile(paths[k], encodePng({ width, height, pixels }));
  }
  context.report({ layers: paths }, `Wrote ${paths.join(', ')}.`);
}

function describe({ width, height, pixels }: Picture): string {
  return `${width} × ${height} in ${pixels.columns.length > 1 ? 'colour' : 'grey'}`;
}

const baseName = (path: string) => path.replace(/.*[\\/]/, '');
