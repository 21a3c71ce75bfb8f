import { describe, expect, it } from 'vitest';
import { expectRefusal } from '../../test/support/expect.ts';
import { twoRidges } from '../../test/support/pursuit.ts';
import { fitHyperplane, fitIca, fitProjectedBayes, fitPursuitRegression } from '../index.ts';
import { plotHyperplane, plotProjection, plotRidges, plotSources, renderSvg } from './node.ts';

const { x, y } = twoRidges(120, 4, 1);
const data = { '<a>': x[0], b: x[1], c: x[2], d: x[3] };
const labels = Array.from(y, (value) => (value > 0 ? 'red' : '<low>'));
const circlesIn = (figure) => renderSvg(figure).match(/<circle /g).length;

describe('the pursuit plots', () => {
  it('draw a panel for each source', () => {
    const model = fitIca(data);
    expect(renderSvg(plotSources(data, model)).match(/ic\d, negentropy/g)).toHaveLength(4);
    expectRefusal(() => plotSources(data, model, [1, 2]), 'invalid-data', /time/);
  });

  it.each([{ dimensions: 1 }, { dimensions: 2 }, { project: false }])(
    'draw every row of a classifier with %o',
    (options) => {
      const figure = plotProjection(data, labels, fitProjectedBayes(data, labels, options));
      expect(circlesIn(figure)).toBeGreaterThanOrEqual(120);
      expect(renderSvg(figure)).toContain('&lt;low&gt;');
    },
  );

  it('draw each term and the residuals', () => {
    const figure = plotRidges(data, y, fitPursuitRegression(data, y, { terms: 2 }));
    expect(circlesIn(figure)).toBe(3 * 120);
    expect(renderSvg(figure)).toContain('&lt;a&gt;');
  });

  it("draw the density across a hyperplane, with the valley's depth", () => {
    const model = fitHyperplane(data);
    const svg = renderSvg(plotHyperplane(data, model));
    expect(svg).toContain(`depth ${model.depth.toFixed(2)}`);
    expect(svg).not.toContain('NaN');
  });
});
