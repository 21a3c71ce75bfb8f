import { type EffectOptions, testEffect } from '../../src/analysis/test-effect.ts';
import { createRandom } from '../../src/core/random.ts';
import { Table } from '../../src/core/table.ts';
import { defineJob, type Peer, within } from '../harness/job.ts';

type Study = { x: Float64Array[]; group: Float64Array; age: Float64Array; mass: Float64Array };

/** 1,000 samples of 500 taxa, three quarters of them zeros, in two groups that differ a little. */
function study(): Study {
  const random = createRandom(1);
  const group = random.shuffle(new Float64Array(1000).map((_, row) => row % 2));
  const x = Array.from({ length: 500 }, (_, j) => {
    const level = random.normal() / 2;
    const count = (side: number) =>
      Math.ceil(20 * Math.exp(level + random.normal() + (j % 10 ? 0 : (j % 20 ? -side : side) / 2)));
    return group.map((side) => (random.uniform() < 0.75 ? 0 : count(side)));
  });
  return { x, group, age: group.map((side) => side + random.normal()), mass: group.map(random.normal) };
}

const BRAY_CURTIS = { geometry: 'bray-curtis', depth: 'none' } as const;

/** Ours is the whole analysis: its kernel matrices, the depth, the dispersion and the drivers too. */
function job(name: string, options: EffectOptions, adjusted: boolean, peer: Omit<Peer<Study>, 'agree'>) {
  const isSame = options.geometry === 'bray-curtis';
  return defineJob<Study>({
    name,
    inputs: study,
    run:
      ({ x, group, age, mass }) =>
      () => {
        const result = testEffect(new Table(x), group, {
          ...options,
          covariates: adjusted ? { age, mass } : [],
          permutations: 9999,
        });
        return [result.pValue, ...(isSame ? [result.statistic] : [])];
      },
    peers: [
      {
        ...peer,
        agree: (ours, theirs) =>
          isSame ? within(1e-8)(ours.slice(1), theirs.slice(1)) : bothReject(ours, theirs),
      },
    ],
    slow: adjusted,
  });
}

const bothReject = ([ours]: Float64Array, [theirs]: Float64Array) => ({
  ok: ours < 0.01 && theirs < 0.01,
  note: `p = ${ours} and ${theirs}`,
});

const scikitBio = { name: 'scikit-bio PERMANOVA', run: 'tests.py:permanova' };
const vegan = { name: 'vegan adonis2', run: 'tests.R:adonis', target: 10 };

export default [
  job('testEffect, Bray-Curtis, 1,000 × 500', BRAY_CURTIS, false, scikitBio),
  job('testEffect, three powers, 1,000 × 500', { geometry: 'radial' }, false, scikitBio),
  job('testEffect with two covariates, Bray-Curtis, 1,000 × 500', BRAY_CURTIS, true, vegan),
  job('testEffect with two covariates, three powers, 1,000 × 500', { geometry: 'radial' }, true, vegan),
];
