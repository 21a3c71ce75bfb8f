import type { Table } from '../core/table.ts';
import { distinctSources } from '../smoothing/sums/distinct.ts';
import { Polyline } from './curves/polyline.ts';
import { Spline } from './curves/spline.ts';
import { KdiModel } from './kdi-model.ts';

/**
 * A smaller transform that is the same on the complete `table` that `model` was fitted on. Each far value takes about
 * forty pieces, so a curve with more pieces than its column has values is replaced by straight lines between them.
 */
export function throughValues(model: KdiModel, table: Table): KdiModel {
  const shapes = model.curves.map((curve, j) => {
    const { shape } = curve;
    if (!(shape instanceof Spline)) return shape;
    const { values } = distinctSources(table.columns[j], undefined);
    return values.length < shape.levels.length ? new Polyline(values, curve.transform(values)) : shape;
  });
  return new KdiModel({ ...model, shapes });
}
