import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { directGram, sparseRows } from '../../../test/oracles/machines.ts';
import { directDot } from '../../../test/oracles/matrices.ts';
import { expectClose } from '../../../test/support/expect.ts';
import { runPlan } from '../../core/plan.ts';
import { fitKernelPca, laplacian, onSphere, rbf, toTable } from '../../index.ts';
import { withWorkspace } from '../../numeric/simd/workspace.ts';
import { planGramStrips, toSample } from '../gram/matrix.ts';
import { centredInSingles, singleTriangleSlots } from '../gram/single-triangle.ts';
import { fitSpace } from '../gram/space.ts';
import { centre, Triangle, triangleSlots } from '../gram/triangle.ts';

describe('half a Gram matrix', () => {
  it('multiplies as the whole does, in 64 bits and in 32, at any size', () => {
    const kernel = rbf({ gamma: 0.3 });
    const property = fc.property(fc.integer({ min: 2, max: 130 }), (size) => {
      const rows = sparseRows(size, 4, 0.2);
      const table = toTable(rows);
      const vector = centre(table.columns[0].slice());
      const expected = centre(Float64Array.from(directGram(rows, kernel), (row) => directDot(row, vector)));
      const strips = runPlan(planGramStrips(toSample(table, fitSpace(table, kernel))));
      withWorkspace({ ...triangleSlots(size), ...singleTriangleSlots(size) }, (arrays) => {
        const matrix = new Triangle(size, strips, arrays);
        expectClose(matrix.centred()(vector), expected, { absolute: 1e-12 });
        expectClose(centredInSingles(matrix, 0.4, arrays)(vector), expected, { absolute: 1e-4 });
      });
    });
    fc.assert(property, { numRuns: 30 });
  });
});

describe('kernel PCA that starts in 32 bits', () => {
  const angles = Array.from({ length: 2003 }, (_, k) => (2 * Math.PI * k) / 2003);
  const cases = {
    'a flat spectrum': [sparseRows(2003, 30, 0.6), onSphere(rbf())],
    'a steep one': [angles.map((angle) => [angle]), rbf({ gamma: 1e-5 })],
    'a narrow kernel': [sparseRows(2003, 3, 0), laplacian({ gamma: 20 })],
    'repeated eigenvalues': [angles.map((angle) => [Math.cos(angle), Math.sin(angle)]), rbf()],
  };

  // Four axes are found in 64 bits throughout.
  it.each(Object.keys(cases))('ends with the accuracy of 64, for %s', (name) => {
    const [rows, kernel] = cases[name];
    const [refined, plain] = [3, 4].map((components) => fitKernelPca(rows, { kernel, components }));
    expect(refined.eigenvalues.length).toBe(Math.min(3, plain.eigenvalues.length));
    expectClose(refined.eigenvalues, plain.eigenvalues.subarray(0, 3), {
      absolute: 1e-11 * plain.eigenvalues[0],
    });
    // Only an eigenvector is transformed to itself.
    const error = (model) =>
      Math.max(
        ...model
          .transform(rows)
          .column(1)
          .map((x, row) => Math.abs(x - model.scores.column(1)[row])),
      );
    expect(error(refined)).toBeLessThan(1e-10 + 10 * error(plain));
  });
});
