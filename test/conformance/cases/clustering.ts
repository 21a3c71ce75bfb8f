import { fitClusterTree, fitDbscan, fitMeanShift } from '../../../src/index.ts';

const apply = (model, data) => model.predict(data);

export default [
  {
    name: 'cluster-tree',
    fit: (data, _target, options) => fitClusterTree(data, options),
    apply,
    bad: [{ clusters: 0 }, { clusters: 2.5 }, { clusters: 1001 }, { weights: 2 }],
  },
  ...['flat', 'gaussian'].map((kernel) => ({
    name: `mean-shift-${kernel}`,
    fit: (data, _target, options) => fitMeanShift(data, { kernel, ...options }),
    apply,
    bad: [
      { bandwidth: 0 },
      { bandwidth: -1 },
      { bandwidth: Number.NaN },
      { kernel: 'box' },
      { seeds: 3 },
      { maxClusters: 0 },
    ],
  })),
  {
    name: 'dbscan',
    fit: (data, _target, options) => fitDbscan(data, options),
    apply,
    bad: [{ radius: 0 }, { radius: 'wide' }, { minPoints: 0 }, { weights: 2 }],
  },
];
