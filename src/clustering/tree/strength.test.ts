import { it } from 'vitest';
import { blobRows } from '../../../test/support/blobs.ts';
import { expectClose } from '../../../test/support/expect.ts';
import { toTable } from '../../core/input.ts';
import { cholesky, solveCholesky } from '../../numeric/cholesky.ts';
import { dot } from '../../numeric/vectors.ts';
import { Group, scatterFactor } from './group.ts';
import { sampleOf } from './sample.ts';
import { discriminantScores } from './strength.ts';

it('scores each point as a discriminant that is fitted without it would', () => {
  const sample = sampleOf({ table: toTable(blobRows(40, 4, 2)), weights: undefined }, 0);
  const points = [...sample.points.keys()];
  const groups = [points.slice(0, 15), points.slice(15)].map((members) => new Group(sample, members));
  // The shrunk scatter of all the points, from which each one's own part is then taken.
  const factor = scatterFactor(...groups);
  const shrunk = factor.map((_, at) =>
    dot(...[at % 4, at >> 2].map((j) => factor.subarray(4 * j, 4 * j + 4))),
  );
  const direct = points.map((point) => {
    const [a, b] = groups.map(
      ({ members }) =>
        new Group(
          sample,
          members.filter((other) => other !== point),
        ),
    );
    const lost = (at) => groups[0].scatter[at] + groups[1].scatter[at] - a.scatter[at] - b.scatter[at];
    const between = b.mean.map((value, j) => value - a.mean[j]);
    const direction = solveCholesky(
      cholesky(
        shrunk.map((value, at) => value - lost(at)),
        4,
      ),
      between,
    );
    return (dot(direction, sample.points[point]) - dot(direction, a.mean)) / dot(direction, between);
  });
  expectClose(discriminantScores(...groups), direct, { absolute: 1e-10 });
});
