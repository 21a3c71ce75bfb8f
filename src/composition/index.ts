export {
  type AlrOptions,
  alr,
  clr,
  ilr,
  inverseAlr,
  inverseClr,
  inverseIlr,
  type LogRatioOptions,
} from './log-ratios.ts';
export { type CompositionModel, type CompositionOptions, fitComposition } from './model.ts';
export { closure, inverseRadial, type RadialOptions, radial } from './radial.ts';
export { type ReplaceZerosOptions, replaceZeros, type ZeroMethod } from './zeros.ts';
