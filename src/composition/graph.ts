// The maps of compositions, for export.
import { toShares } from '../core/graph/functions.ts';
import type { Tensor } from '../core/graph/tensor.ts';
import type { CompositionModel } from './model.ts';

export function compositionGraph({ geometry }: CompositionModel, x: Tensor): Tensor {
  if (geometry.map === 'radial') return radialGraph(x, geometry.power);
  const { zeros, replacement } = geometry;
  const { parts } = checked(x);
  const ifZero = (then: number, otherwise: Tensor | number) =>
    parts.ifBelow(Number.MIN_VALUE, then, otherwise);
  const replaced = {
    pseudocount: () => parts.plus(replacement),
    'half-minimum': () => ifZero(replacement, parts),
    multiplicative: () =>
      ifZero(replacement, toShares(parts).times(ifZero(-replacement, 0).reduce('sum').plus(1))),
  }[zeros]();
  const logs = replaced.map('log');
  return logs.minus(logs.reduce('sum').over(logs.width));
}

export function radialGraph(x: Tensor, power: number): Tensor {
  const { parts, largest } = checked(x);
  const raised = parts.over(largest).power(power);
  return raised.over(raised.times(raised).reduce('sum').map('sqrt'));
}

function checked(x: Tensor) {
  const parts = x.require(0, Infinity, () => 'A part of a composition is negative.');
  const largest = parts.reduce('max').require(Number.MIN_VALUE, Infinity, () => 'A sample has only zeros.');
  return { parts: parts.min(largest), largest };
}
