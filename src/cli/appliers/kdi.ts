import type { KdiModel } from '../../scaling/kdi-model.ts';
import { type Applier, defineAppliers } from '../framework/applier.ts';

const kdi: Applier<KdiModel> = (model) => ({
  columns: model.columns,
  run(rows, warn) {
    const passed = model.curves.some(({ min, max }, j) => hasValueOutside(rows.data.columns[j], min, max));
    if (passed && model.outside === 'clamp') {
      warn(
        'Values past the fitted range were clamped to its ends. To keep them apart, fit with --outside extrapolate.',
      );
    }
    return rows.replace(model.transform(rows.data));
  },
  inverse: { columns: model.columns, run: (rows) => rows.replace(model.inverseTransform(rows.data)) },
});

function hasValueOutside(values: Float64Array, min: number, max: number): boolean {
  for (let row = 0; row < values.length; row++) if (values[row] < min || values[row] > max) return true;
  return false;
}

export default defineAppliers({ kdi, 'kdi-summary': (summary) => kdi(summary.fit()) });
