// Uses every entry of the package, as a visualisation developer would.
import { crossValidate, fitDensity, fitKdi } from 'kernelkit';
import { readSheet, select, writeSheet } from 'kernelkit/io';
import { createPool } from 'kernelkit/parallel';
import { plotDensity, renderFigure } from 'kernelkit/plot';
import { transformSql } from 'kernelkit/sql';

async function use() {
  const { data } = select(await readSheet(await writeSheet({ x: [0, 1, 2, 3, 100] }, 'parquet')));
  const model = fitKdi(data);
  document.body.append(renderFigure(plotDensity(fitDensity(data))));
  const rows = Array.from({ length: 200 }, (_, i) => [Math.sin(i), Math.cos(3 * i)]);
  const y = rows.map(([a, b]) => a * b + a);
  const options = { steps: ['standardize', 'least-squares'] };
  return {
    scaled: [...model.transform(data).column('x')],
    query: transformSql(model, 'orders'),
    direct: crossValidate(rows, y, options).scores,
    pooled: (await createPool({ threads: 2, eager: true }).crossValidate(rows, y, options)).scores,
  };
}

window.outcome = use().catch((error) => ({ error: error.stack }));
