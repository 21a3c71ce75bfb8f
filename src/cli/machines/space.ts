// The flags and the words that `ordinate` and `test` share.
import type { Ordination } from '../../analysis/ordinate.ts';
import { DEFAULT_SCALE, SAMPLE_GEOMETRIES } from '../../analysis/sample-space.ts';
import { optionsOf } from '../../core/decisions.ts';
import { kernelPcaOptions } from '../../machines/kernel-pca.ts';
import { axesOptions } from '../../plot/axes.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared, withDefault } from '../framework/flags.ts';
import { counted } from '../framework/messages.ts';
import { zerosFlag } from '../input/samples.ts';
import { describeKernel } from './kernel.ts';

export const spaceFlags = {
  columns: shared.columns,
  exclude: shared.exclude,
  types: shared.types,
  geometry: flag.name(SAMPLE_GEOMETRIES, 'radial for feature tables and sparse counts or shares'),
  zeros: zerosFlag,
  scale: flag.choice(
    ['standardize', 'kdi', 'none'],
    `how to scale an ordinary table (default: ${DEFAULT_SCALE})`,
  ),
};

export const pictureFlags = {
  plot: shared.plot,
  axes: flag.values<[number, number]>('A,B', withDefault('the two axes to draw', axesOptions.axes)),
  ellipses: flag.switch(withDefault("draw each group's 95% ellipse", axesOptions.ellipses), true),
};

/** The components that an ordination needs for these axes to be drawn. */
export const componentsFor = (axes?: readonly number[]) =>
  axes?.every(Number.isInteger) ? Math.max(kernelPcaOptions.components.default, ...axes) : undefined;

type Result = Pick<Ordination, 'geometry' | 'kernel' | 'selection' | 'decisions' | 'notes' | 'warnings'>;

/** Reports what was compared and how, and all that the analysis has to say. */
export function reportSpace(
  context: Pick<Context, 'report' | 'decide' | 'note' | 'warn'>,
  result: Result,
): void {
  const { geometry, kernel, selection, decisions } = result;
  const { scale = 'none' } = optionsOf(decisions) as { scale?: 'standardize' | 'kdi' | 'none' };
  const [samples, features] = [selection.rows.length, selection.names.length];
  const size = `${counted(samples, 'sample')} of ${counted(features, geometry === 'none' ? 'column' : 'feature')}`;
  const treatment = { standardize: ', standardized', kdi: ', after the KDI transform', none: '' }[scale];
  const sentences = {
    'bray-curtis': `${size}, by the Bray-Curtis dissimilarity of their shares.`,
    jaccard: `${size}, by the Jaccard distance.`,
    distances: `${counted(samples, 'sample')}, by the distances given.`,
    clr: `${size}, as centred log-ratios, with the ${describeKernel(kernel)}.`,
    radial: `${size}, with the ${describeKernel(kernel)}.`,
    none: `${size}${treatment}, with the ${describeKernel(kernel)}.`,
  };
  context.report(
    { samples, features, rowsLeftOut: selection.leftOut, geometry, scale, kernel },
    sentences[geometry],
  );
  context.decide(decisions);
  context.note(...result.notes);
  context.warn(...result.warnings);
}
