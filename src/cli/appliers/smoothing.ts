import { defineAppliers } from '../framework/applier.ts';
import { Axis } from '../smoothing/axis.ts';

export default defineAppliers({
  density: (model) => ({
    columns: model.columns,
    run(rows) {
      const { unit } = new Axis(rows.sheet.field(rows.names[0]));
      return rows.append({
        density: model.pdf(rows.data).map((density) => density * unit),
        log_density: model.logPdf(rows.data).map((log) => log + Math.log(unit)),
        cdf: model.cdf(rows.data),
      });
    },
  }),
  smoother: (model) => ({ columns: model.columns, run: (rows) => rows.append({ ...model.band(rows.data) }) }),
});
