import * as v from 'valibot';
import { defineLoader, savedColumns } from '../core/model.ts';
import { positive } from '../core/options.ts';
import { CompositionModel } from './model.ts';
import { zeroMethod } from './zeros.ts';

export const compositionLoaders = {
  composition: defineLoader(
    v.object({
      columns: savedColumns,
      geometry: v.union([
        v.object({ map: v.literal('radial'), power: positive }),
        v.object({ map: v.literal('clr'), zeros: zeroMethod, replacement: positive }),
      ]),
    }),
    ({ columns, geometry }) => new CompositionModel(columns, geometry),
  ),
};
