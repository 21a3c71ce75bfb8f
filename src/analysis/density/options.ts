import { KernelkitError } from '../../core/errors.ts';
import { parseOptions, type Settings } from '../../core/options.ts';
import type { BandwidthRule } from '../../smoothing/bandwidth.ts';
import { fitOptions } from '../../smoothing/density/fit.ts';
import type { DensityOptions } from '../../smoothing/density.ts';
import { type Ends, endsOption, type Length, lengthOption } from '../curves/axis.ts';
import { type CurveOptions, curveOptions } from '../curves/groups.ts';

export interface DensityAnalysisOptions
  extends CurveOptions,
    Pick<DensityOptions, 'adjust' | 'kernel' | 'counts' | 'warp' | 'zeroInflated'> {
  /** These three are as for `fitDensity`, but that along dates they are in days and dates. */
  bandwidth?: Length | BandwidthRule;
  period?: Length;
  bounds?: Ends;
}

const entries = {
  ...fitOptions,
  ...curveOptions,
  bandwidth: lengthOption,
  period: lengthOption,
  bounds: endsOption,
};

export type DensitySettings = Settings<typeof entries>;

export function readDensityOptions(options: DensityAnalysisOptions): DensitySettings {
  const settings = parseOptions(entries, options);
  if (!settings.counts || settings.weights !== undefined) return settings;
  throw new KernelkitError('invalid-option', 'Option counts needs option weights, the column of counts.');
}
