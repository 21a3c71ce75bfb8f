import { kernelSum, polyExp } from '../../src/index.ts';
import { samples } from '../../test/support/samples.ts';
import { defineJob, within } from '../harness/job.ts';

const BANDWIDTH = 0.2;

// FKSUM expands in powers of x, which costs it digits at order 4 even on normal data.
const polyExpSum = (order: number, tolerance: number) =>
  defineJob({
    name: `Kernel sum, order ${order}, 1e6 points`,
    inputs: () => ({ x: samples.normal(1e6), order, bandwidth: BANDWIDTH }),
    run:
      ({ x }) =>
      () =>
        kernelSum(x, { bandwidth: BANDWIDTH, kernel: polyExp(order) }),
    peers: [{ name: 'FKSUM', run: 'kernel-sums.R:poly_exp_sum', target: 10, agree: within(tolerance) }],
  });

export default [
  polyExpSum(1, 1e-9),
  polyExpSum(4, 1e-6),
  defineJob({
    name: 'Kernel sum, Gaussian, 1e6 points',
    inputs: () => ({ x: samples.normal(1e6) }),
    run:
      ({ x }) =>
      () =>
        kernelSum(x, { bandwidth: BANDWIDTH }),
    peers: [],
  }),
];
