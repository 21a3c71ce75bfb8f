// One term of a linear model, set up for a permutation test of the residuals (Freedman and Lane).
import { show, showAll } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import { gather } from '../../core/table.ts';
import { groupCodes, varies } from '../../numeric/groups.ts';
import { type Design, exchanges } from './design.ts';
import { type Layout, layoutOf, type Nesting, type Scheme, unitCodes, unitMeans } from './layout.ts';
import { LinearModel } from './linear-model.ts';
import type { Basis } from './statistics.ts';

/** A variable of the design, with a value for every sample. */
export interface Term {
  name: string;
  /** Equal for samples of equal value. */
  codes: Int32Array;
  /** A number's values, standardized. Groups have none. */
  values?: Float64Array;
}

/** What is tested, on which samples, and what it is adjusted for. */
export interface Hypothesis extends Nesting {
  term: Term;
  covariates: readonly Term[];
  rows: Int32Array;
  /** Whether a number is tested along with its square too, for a response that rises and falls. */
  withSquare?: boolean;
  /** Whether the kernel is nonlinear, so that even a covariate's linear effect is a curve in feature space. */
  nonlinear?: boolean;
}

export interface Comparison {
  hypothesis: Hypothesis;
  layout: Layout;
  scheme: Scheme;
  design: Design;
  /** The covariates' model of the units, and the tested term beside it. */
  model: LinearModel;
  basis: Basis;
  /** From a value for each of the rows to the units' residuals. */
  project(values: Float64Array): Float64Array;
  /** The same model of the rows themselves, which effect sizes are from. */
  rowModel: LinearModel;
}

/** A term's columns of the design matrix: its values, or an indicator of each group but the first. */
export function columnsOf({ codes, values }: Omit<Term, 'name'>, rows: Int32Array): Float64Array[] {
  if (values) return [gather(values, rows)];
  const groups = [...new Set(rows.map((row) => codes[row]))];
  return groups.slice(1).map((group) => Float64Array.from(rows, (row) => +(codes[row] === group)));
}

/** The comparison for a hypothesis, or a sentence on why the design cannot test it. */
export function compare(hypothesis: Hypothesis): Comparison | string {
  const { term, covariates, rows, permute, withSquare, nonlinear } = hypothesis;
  const among = (labels?: ArrayLike<Label>) => labels && Array.from(rows, (row) => labels[row]);
  const codesOf = ({ codes }: Term) => rows.map((row) => codes[row]);
  const layout = layoutOf(codesOf(term), {
    blocks: among(hypothesis.blocks),
    strata: among(hypothesis.strata),
    permute,
  });
  const strata = {
    codes: hypothesis.strata ? groupCodes(hypothesis.strata) : new Int32Array(term.codes.length),
  };
  const adjusted = covariates.map((each) => columnsOf(each, rows));
  const rowModel = layout.units
    ? new LinearModel(groupCodes(among(strata.codes) as number[]), adjusted.flat())
    : new LinearModel(layout.cells, [...adjusted.flat(), ...(layout.crossed ? columnsOf(strata, rows) : [])]);
  // Groups that vary within blocks are adjusted for in the rows alone: their means would use up the blocks' few degrees of freedom.
  const kept = covariates.filter(
    (each) => each.values || !layout.units?.some(varies.bind(null, codesOf(each))),
  );
  const toUnits = (values: Float64Array) => unitMeans(layout, values);
  const model = layout.units
    ? new LinearModel(layout.cells, kept.flatMap((each) => adjusted[covariates.indexOf(each)]).map(toUnits))
    : rowModel;

  const columns = columnsOf(term, rows);
  const tested = model.extension(columns.map(toUnits));
  if (tested.length === 0 || rowModel.extension(columns).length === 0)
    return whyAliased(hypothesis, layout, rowModel);
  if (model.df <= tested.length) {
    const units = `${model.cells.length} ${layout.units ? 'blocks' : 'samples'}`;
    return `The design leaves no degree of freedom among its ${units} to test ${show(term.name)} against.`;
  }
  const squares = withSquare && term.values && model.df > 2 ? [columns[0].map((x) => x * x)] : [];
  const polynomials = nonlinear
    ? covariates.flatMap((each, k) => (each.values ? powersOf(toUnits(adjusted[k][0])) : []))
    : [];
  const extended = testedBasis(model, columns.map(toUnits), squares.map(toUnits), polynomials);
  const sizes = new Set(layout.units?.map(({ length }) => length));
  const basis = {
    tested: extended,
    covariates: model.basis,
    counts: [...new Set([tested.length, extended.length])],
    // Blocks of more rows have steadier means, so they are not exchangeable with the others.
    studentized: layout.scheme === 'whole' && sizes.size > 1,
  };
  const values = groupCodes(unitCodes(layout, codesOf(term)), ...model.basis.map(rounded));
  return {
    hypothesis,
    layout,
    model,
    rowModel,
    basis,
    scheme: layout.scheme,
    design: exchanges(values, layout.cells, layout.moving),
    project: (given) => model.residuals(layout.units ? toUnits(rowModel.residuals(given)) : given),
  };
}

const powersOf = (values: Float64Array) => [2, 3].map((power) => values.map((x) => x ** power));

/** The usual rule for a regression (Harrell, Regression Modeling Strategies): this many units for each further column. */
const UNITS_PER_COLUMN = 10;

/**
 * The tested vectors. Where there are units enough, they are made orthogonal to the covariates' `polynomials` too, so that a
 * confounder's curved effect is not taken for the term's. That costs the permutations nothing.
 */
function testedBasis(
  model: LinearModel,
  columns: Float64Array[],
  squares: Float64Array[],
  polynomials: Float64Array[],
) {
  const flexible = new LinearModel(model.cells, [...model.basis, ...polynomials]);
  const spared = model.df - flexible.df;
  const isSound =
    model.df >= UNITS_PER_COLUMN * spared &&
    flexible.extension(columns).length === model.extension(columns).length;
  return (spared > 0 && isSound ? flexible : model).extension([...columns, ...squares]);
}

/** Units of equal covariates are one kind, though rounding may have parted their values. */
const rounded = (vector: Float64Array) => vector.map((value) => Math.round(value * 1e12));

function whyAliased(
  { term, covariates, rows, blocks }: Hypothesis,
  layout: Layout,
  { cells }: LinearModel,
): string {
  const columns = columnsOf(term, rows);
  const explains = (terms: readonly Term[], within = cells) =>
    new LinearModel(
      within,
      terms.flatMap((each) => columnsOf(each, rows)),
    ).extension(columns).length === 0;
  const name = show(term.name);
  if (explains([], new Int32Array(rows.length)))
    return `Every sample has the same ${name}, so there is nothing to test.`;
  if (explains([]) || covariates.length === 0) {
    const cell = blocks && layout.scheme === 'within' && !layout.crossed ? 'block' : 'stratum';
    return `Each ${cell} holds a single value of ${name}, so their effects cannot be told apart.`;
  }
  const single = covariates.find((each) => explains([each]));
  const cause = single
    ? `The covariate ${show(single.name)} duplicates ${name}`
    : `Together, the covariates ${showAll(covariates.map((each) => each.name))} duplicate ${name}`;
  return `${cause}, so their effects cannot be told apart. Leave one out.`;
}
