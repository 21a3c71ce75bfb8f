import { expect, it } from 'vitest';
import { blobRows } from '../../test/support/blobs.ts';
import { expectRefusal } from '../../test/support/expect.ts';
import { fitDbscan, fitMeanShift, fitPipeline, histogramScale } from '../index.ts';
import { plotClusters, plotScaleCurve, renderSvg } from './node.ts';

it.each([1, 2, 5])('draws the rows and a dot for each candidate, for %d columns', (width) => {
  const rows = blobRows(150, width, 9);
  const model = fitMeanShift(rows);
  const svg = renderSvg(plotClusters(rows, model));
  const curve = renderSvg(plotScaleCurve(model));
  expect(svg).toContain('3 clusters by mean shift');
  expect(curve.match(/aria-label="candidate"/g)).toHaveLength(model.candidates.length);
  expect(svg).not.toContain('NaN');
});

it('draws a pipeline, noise alone, and equal rows', () => {
  const rows = blobRows(150, 3, 9);
  const same = Array(9).fill([1, 1, 1]);
  expect(renderSvg(plotClusters(rows, fitPipeline(rows, { steps: ['kdi', 'dbscan'] })))).toContain(
    'scaled units',
  );
  expect(renderSvg(plotClusters(rows, fitDbscan(rows, { radius: 0.01 })))).toContain('noise');
  expect(plotClusters(same, fitMeanShift(same)).panels).toHaveLength(1);
});

it('draws a map with longitude across, in one piece over the date line', () => {
  const rows = blobRows(150, 2, 9);
  const places = { lat: rows.map(([y]) => y), lon: rows.map(([, x]) => (x > 4 ? x - 184 : x + 176)) };
  const [{ x, y }] = plotClusters(
    places,
    fitPipeline(places, { steps: ['great-circle', 'cluster-tree'] }),
  ).panels;
  expect([x.label, y.label]).toEqual(['lon', 'lat']);
  expect(x.domain[1] - x.domain[0]).toBeLessThan(60);
});

it('draws the curve alone, if there is one', () => {
  const rows = blobRows(150, 2, 9);
  expect(renderSvg(plotScaleCurve(histogramScale(rows)))).toContain('Critical scales');
  expectRefusal(() => plotScaleCurve(fitDbscan(rows, { radius: 1 })), 'invalid-data');
});
