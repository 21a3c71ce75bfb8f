// Finds the subjects, cages or sites from which several samples were taken.
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { show } from '../../core/errors.ts';
import { FEW_VALUES } from '../../core/labels.ts';
import type { Plan } from '../../core/plan.ts';
import { sequence } from '../../core/random.ts';
import { columnsOf, type Term } from '../../machines/inference/comparison.ts';
import { LinearModel } from '../../machines/inference/linear-model.ts';
import { type Packed, pack, rowStart, type Square } from '../../machines/inference/pairs.ts';
import { groupCodes, membersOf, varies } from '../../numeric/groups.ts';
import { dot, mean } from '../../numeric/vectors.ts';
import { LEAST_UNITS } from '../../schema/infer.ts';
import type { Role, Selection } from '../../schema/select.ts';
import type { Units } from '../../schema/structure.ts';

/** Samples of one unit must be this many standard errors more alike than others: a chance of about 1 in 1,000. */
const LEAST_Z = 3.1;

interface Candidate {
  name: string;
  codes: Int32Array;
  count: number;
  /** Whether the target never varies within one of its units. */
  nested: boolean;
  reason?: string;
}

export interface BlockSettings {
  blocks?: Role;
  strata?: Role;
}

/**
 * The blocks and strata to test in. Units in which the target is constant come first, since to ignore them gives false
 * findings. They are looked for even if `blocks` are given: blocks that they cut across are strata.
 */
export function* planBlocks(
  selection: Selection,
  [term, ...covariates]: Term[],
  { blocks, strata }: BlockSettings,
  found: readonly Units[],
  planGram: () => Plan<Square>,
): Plan<BlockSettings & { decisions: Decision[] }> {
  const decide = (chosen: BlockSettings, reason: string) => ({
    ...chosen,
    decisions: [
      { option: 'blocks', value: chosen.blocks ?? 'none', reason },
      ...(chosen.strata === undefined
        ? []
        : [{ option: 'strata', value: chosen.strata, reason: strata ? GIVEN : DEFAULT }]),
    ],
  });
  if (blocks === 'none') return decide({ strata }, GIVEN);
  const given = blocks === undefined ? undefined : groupCodes(selection.labels(blocks));
  if (given && (strata || !membersOf(given).some((rows) => varies(term.codes, rows))))
    return decide({ blocks, strata }, GIVEN);

  const groupCount = membersOf(term.codes).length;
  const candidates = candidatesOf(selection, term, found).filter(({ codes, count, nested, reason }) => {
    if (given && !(nested && membersOf(codes).some((rows) => varies(given, rows)))) return false;
    // With hardly more values than the target, a column may only be another name for it.
    if (reason || nested) return reason || count > groupCount + 1;
    // Other units must match most samples, and be too many or too small to be the levels of a factor.
    const single = membersOf(codes).filter(({ length }) => length === 1).length;
    return (
      2 * single < codes.length &&
      (count > FEW_VALUES || (!term.values && count * groupCount >= codes.length))
    );
  });
  let residuals: Packed | undefined;
  for (const { name, codes, count, reason } of candidates) {
    if (!reason && !residuals) {
      const rows = sequence(codes.length);
      const model = new LinearModel(
        new Int32Array(rows.length),
        [term, ...covariates].flatMap((each) => columnsOf(each, rows)),
      );
      residuals = pack(yield* planGram(), rows, (values) => model.residuals(values));
    }
    if (!reason && !(withinUnitZ(residuals as Packed, codes) > LEAST_Z)) continue;
    const evidence =
      reason ??
      `The rows share ${count} values of ${show(name)}, and those that share one are more alike than others.`;
    const outcome = given
      ? `So those are the blocks, and the blocks that were given are strata. To test otherwise, give both options.`
      : "So they are tested in blocks. If they are independent, pass blocks: 'none'.";
    return decide({ blocks: name, strata: blocks ?? strata }, `${evidence} ${outcome}`);
  }
  return decide({ blocks, strata }, given ? GIVEN : DEFAULT);
}

/** The columns that are no data and whose values repeat, from the most likely on. */
function candidatesOf(selection: Selection, term: Term, found: readonly Units[]): Candidate[] {
  const candidates = selection.unused.flatMap(({ name }) => {
    const { type, tally } = selection.sheet.field(name);
    if (type === 'other' || type === 'date' || (type === 'number' && tally.fractional)) return [];
    const texts = selection.sheet.field(name).texts();
    // A sample whose unit is not known is a unit of its own.
    const codes = groupCodes(Array.from(selection.rows, (row) => texts[row] ?? row));
    const members = membersOf(codes);
    if (members.length < LEAST_UNITS || members.length === codes.length) return [];
    const nested = !members.some((rows) => varies(term.codes, rows));
    return [
      {
        name,
        codes,
        count: members.length,
        nested,
        reason: found.find((units) => units.name === name)?.reason,
      },
    ];
  });
  // Of nested units the coarsest come first, such as cages before mice; of others the finest, which match samples best.
  return candidates.sort((a, b) => {
    if (a.nested !== b.nested) return a.nested ? -1 : 1;
    return a.nested ? a.count - b.count : +!a.reason - +!b.reason || b.count - a.count;
  });
}

/** By how many standard errors pairs that share a code have larger inner products than pairs at random. */
function withinUnitZ({ pairs }: Packed, codes: Int32Array): number {
  const usual = mean(pairs);
  let [excess, count] = [0, 0];
  for (const rows of membersOf(codes)) {
    for (const [k, i] of rows.entries())
      for (let j = 0; j < k; j++, count++) excess += pairs[rowStart(i) + rows[j]] - usual;
  }
  return excess / Math.sqrt(count * (dot(pairs, pairs) / pairs.length - usual * usual));
}
