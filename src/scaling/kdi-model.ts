import * as v from 'valibot';
import type { ColumnSpec, Data } from '../core/columns.ts';
import { matchTable, specOf, withoutSchema } from '../core/input.ts';
import { defineLoader, type Model, savedColumns, savedNumber, savedText } from '../core/model.ts';
import type { Table } from '../core/table.ts';
import { ColumnScale, type Shape } from './column-scale.ts';
import { savedCurve } from './curves/saved.ts';
import { type KdiSettings, outputSchema, outsideSchema } from './options.ts';

interface KdiState extends Pick<KdiSettings, 'output' | 'outside'> {
  columns: ColumnSpec;
  bandwidths: readonly number[];
  shapes: readonly Shape[];
  warnings: readonly string[];
}

/** A fitted kernel density integral transform. Missing values pass through it. */
export class KdiModel implements Model {
  readonly kind = 'kdi';
  readonly columns: ColumnSpec;
  /** The kernel's standard deviation for each column, in its units. */
  readonly bandwidths: readonly number[];
  readonly output: KdiSettings['output'];
  readonly outside: KdiSettings['outside'];
  /** Names each constant or empty column. */
  readonly warnings: readonly string[];
  /** @internal */
  readonly curves: readonly ColumnScale[];

  /** @internal */
  constructor(state: KdiState) {
    this.columns = specOf(state.columns);
    this.bandwidths = Object.freeze(state.bandwidths);
    this.output = state.output;
    this.outside = state.outside;
    this.warnings = Object.freeze(state.warnings);
    this.curves = Object.freeze(
      state.shapes.map((shape, j) => new ColumnScale(state.columns.names[j], shape, state)),
    );
    Object.freeze(this);
  }

  /** Scales the fitted columns of `data`. */
  transform(data: Data): Table {
    const table = matchTable(data, this.columns);
    return table.withColumns(table.columns.map((column, j) => this.curves[j].transform(column)));
  }

  /** Takes scaled values back to the data's units. */
  inverseTransform(data: Data): Table {
    const table = matchTable(data, withoutSchema(this.columns));
    return table.withColumns(table.columns.map((column, j) => this.curves[j].inverseTransform(column)));
  }

  /** @internal */
  toState() {
    const { columns, bandwidths, output, outside, warnings } = this;
    const shapes = this.curves.map(({ shape }) => (typeof shape === 'number' ? shape : shape.toState()));
    return { columns, bandwidths, output, outside, warnings, shapes };
  }
}

export const savedKdi = v.pipe(
  v.object({
    columns: savedColumns,
    bandwidths: v.array(savedNumber),
    output: outputSchema,
    outside: outsideSchema,
    warnings: savedText,
    shapes: v.array(v.lazy((shape) => (typeof shape === 'object' ? savedCurve : savedNumber))),
  }),
  v.check(
    ({ columns, bandwidths, shapes }) =>
      [bandwidths, shapes].every(({ length }) => length === columns.names.length),
    'Expected a bandwidth and a curve for each column',
  ),
  v.transform((state) => new KdiModel(state)),
);

export const loadKdi = defineLoader(savedKdi, (model) => model);
