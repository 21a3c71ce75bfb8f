import type { Random } from '../../src/core/random.ts';
import { fitIca, Table } from '../../src/index.ts';
import { splitColumns } from '../../src/numeric/products.ts';
import { amariIndex, blendedSources } from '../../test/support/pursuit.ts';
import { defineJob } from '../harness/job.ts';

const [ROWS, CHANNELS] = [100_000, 64];
const laplace = (random: Random) => Math.log((1 - random.uniform()) / (1 - random.uniform()));

function picardJob(sources: string, draws?: (typeof laplace)[]) {
  return defineJob({
    name: `ICA, 100,000 × 64, ${sources}`,
    slow: true,
    inputs() {
      const { x, mixing } = blendedSources(ROWS, CHANNELS, 1, draws);
      return { x: x as Float64Array[], mixing: mixing as Float64Array[] };
    },
    run:
      ({ x }) =>
      () => {
        const model = fitIca(new Table(x));
        model.transform(new Table(x));
        return model.unmixing;
      },
    peers: [
      {
        name: 'Picard',
        run: 'signals.py:picard_ica',
        agree(ours, theirs, { mixing }) {
          const [own, other] = [ours, theirs].map((answer) =>
            amariIndex(splitColumns(answer, CHANNELS), mixing),
          );
          return { ok: own <= other, note: `Amari index ${own.toPrecision(2)}; its ${other.toPrecision(2)}` };
        },
      },
    ],
  });
}

export default [picardJob('Laplace sources', [laplace]), picardJob('six kinds of source')];
