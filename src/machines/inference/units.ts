// What the two unbiased statistics, MMD² and HSIC, are taken over: rows, or the mean embeddings of blocks.
import { encodeLabels } from '../../core/labels.ts';
import { countArrangements, type Design, exchanges } from './design.ts';
import { layoutOf, type Nesting, type Scheme, unitCodes, unitMeans } from './layout.ts';
import { type Packed, pack, type Square, uCentre } from './pairs.ts';

export interface Units {
  scheme: Scheme;
  design: Design;
  /** Each unit's value code. */
  codes: Int32Array;
  /** The units' U-centred Gram matrix, from that of all rows. */
  centre(matrix: Square): Packed;
}

/** The units among some `rows` with these value codes, or a sentence on why there is nothing to test. */
export function unitsOf(all: Int32Array, rows: Int32Array, { blocks, permute }: Nesting): Units | string {
  if (blocks) encodeLabels(blocks, all.length, 'blocks');
  const own = rows.map((row) => all[row]);
  const layout = layoutOf(own, { blocks: blocks && Array.from(rows, (row) => blocks[row]), permute });
  const codes = unitCodes(layout, own);
  const design = exchanges(codes, layout.cells, layout.moving);
  if (countArrangements(design) === 1) {
    const between = layout.moving ? 'Every block holds the same values' : 'Every row has the same value';
    return `${layout.scheme === 'within' ? 'Each block holds a single value' : between}, so there is nothing to rearrange.`;
  }
  if (codes.length < 4) return `The test needs four blocks, but there are ${codes.length}.`;
  const means = layout.units && ((values: Float64Array) => unitMeans(layout, values));
  return { scheme: layout.scheme, design, codes, centre: (matrix) => uCentre(pack(matrix, rows, means)) };
}
