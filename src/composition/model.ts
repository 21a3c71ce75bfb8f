import * as v from 'valibot';
import { requireRows } from '../core/checks.ts';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { matchTable, specOf, toTable } from '../core/input.ts';
import type { Model } from '../core/model.ts';
import { optionError, parseOptions, positive } from '../core/options.ts';
import type { Table } from '../core/table.ts';
import { clr, type LogRatioOptions, zeroOptions } from './log-ratios.ts';
import { checkParts } from './parts.ts';
import { type RadialOptions, radial } from './radial.ts';
import { DEFAULT_ZEROS, defaultReplacement, type ZeroMethod } from './zeros.ts';

/** `power` belongs to the radial map; `zeros`, here `'half-minimum'` by default, and `replacement` to clr. */
export interface CompositionOptions extends RadialOptions, LogRatioOptions {
  /** `'radial'` by default. */
  map?: 'radial' | 'clr';
}

const compositionOptions = {
  map: v.optional(v.picklist(['radial', 'clr']), 'radial'),
  power: v.optional(positive),
  ...zeroOptions,
};

/** A map with every choice made. */
export type Geometry =
  { map: 'radial'; power: number } | { map: 'clr'; zeros: ZeroMethod; replacement: number };

/** A map of compositions that treats new samples as it treated the training samples. */
export class CompositionModel implements Model {
  readonly kind = 'composition';
  readonly warnings: readonly string[] = [];
  readonly columns: ColumnSpec;
  readonly geometry: Readonly<Geometry>;

  /** @internal */
  constructor(columns: ColumnSpec, geometry: Geometry) {
    this.columns = specOf(columns);
    this.geometry = Object.freeze(geometry);
    Object.freeze(this);
  }

  transform(data: Data): Table {
    const { map, ...options } = this.geometry;
    return (map === 'clr' ? clr : radial)(matchTable(data, this.columns), options);
  }

  /** @internal */
  toState() {
    return { columns: this.columns, geometry: this.geometry };
  }
}

/**
 * The radial map or clr as a model, for pipelines and saved files. It keeps the columns and, for clr, the
 * value that the training rows give a zero.
 *
 * @example fitComposition(counts, { map: 'clr' }).transform(newCounts)
 */
export function fitComposition(data: Data, options: CompositionOptions = {}): CompositionModel {
  const { map, power, zeros = DEFAULT_ZEROS, replacement } = parseOptions(compositionOptions, options);
  for (const name of map === 'clr' ? (['power'] as const) : (['zeros', 'replacement'] as const)) {
    if (options[name] !== undefined) throw optionError(name, `left out with the map ${map}`, options[name]);
  }
  const table = toTable(data);
  requireRows(table);
  checkParts(table);
  if (map === 'radial') return new CompositionModel(table, { map, power: power ?? 1 });
  return new CompositionModel(table, {
    map,
    zeros,
    replacement: replacement ?? defaultReplacement(table, zeros),
  });
}
