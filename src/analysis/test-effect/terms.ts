// The target and the covariates, as terms of a linear model.

import { requireComplete } from '../../core/checks.ts';
import { type Data, toColumns } from '../../core/columns.ts';
import { DEFAULT, type Decision, GIVEN } from '../../core/decisions.ts';
import { KernelkitError, show } from '../../core/errors.ts';
import { encodeLabels, hasFewValues, type Label, rowsByClass } from '../../core/labels.ts';
import type { Term } from '../../machines/inference/comparison.ts';
import { requireGroups } from '../../machines/inference/mmd.ts';
import { groupCodes } from '../../numeric/groups.ts';
import { standardize } from '../../numeric/standardize.ts';
import { sumOf } from '../../numeric/vectors.ts';
import type { Role, Selection } from '../../schema/select.ts';

/** The names of columns of the data, or columns of their own. */
export type Covariates = readonly string[] | Data;

/** Each covariate's name, and its role in a selection. */
export function covariateRoles(covariates: Covariates = []): Map<string, Role> {
  if (Array.isArray(covariates) && covariates.every((name) => typeof name === 'string')) {
    return new Map(covariates.map((name) => [name, name]));
  }
  const { names, columns } = toColumns(covariates);
  return new Map(names.map((name, j) => [name, columns[j]]));
}

function numberTerm(name: string, values: Float64Array): Term {
  requireComplete(values, name);
  return { name, codes: groupCodes(values), values: standardize([values])[0] };
}

export interface Target {
  term: Term;
  /** In the order of the term's codes. A number has none. */
  groups?: Label[];
  /** The rows of each group. */
  members?: Int32Array[];
  /** Its value in each row. */
  values: Float64Array | Label[];
  decision: Decision;
}

/** Text is groups, and so are a few whole numbers that repeat, unless `method` or a declared type says otherwise. */
export function targetOf(selection: Selection, role: Role, given?: 'mmd' | 'hsic'): Target {
  const { name: own, declared } = selection.field(role);
  const name = typeof role === 'string' ? own : 'target';
  const values =
    given === 'mmd' ? selection.labels(role) : given ? selection.numbers(role) : selection.values(role);
  const isCode =
    !given &&
    !declared &&
    values instanceof Float64Array &&
    values.every(Number.isInteger) &&
    hasFewValues(values);
  const method = isCode || Array.isArray(values) ? 'mmd' : 'hsic';
  const told = isCode && new Set(values).size > 2;
  const reason = told
    ? `Took the values of ${show(name)} for groups. To test it as a number, pass method: 'hsic'.`
    : DEFAULT;
  const decision = { option: 'method', value: method, reason: given ? GIVEN : reason };
  if (method === 'hsic') return { term: numberTerm(name, values as Float64Array), values, decision };
  const labels = isCode ? selection.labels(role) : (values as Label[]);
  const encoded = requireGroups(encodeLabels(labels, labels.length, name));
  const { classes, codes } = encoded;
  return { term: { name, codes }, groups: classes, members: rowsByClass(encoded), values: labels, decision };
}

export function covariateOf(selection: Selection, name: string, role: Role): Term {
  const values = selection.values(role);
  const own = typeof role === 'string' ? selection.field(role).name : name;
  return values instanceof Float64Array ? numberTerm(own, values) : { name: own, codes: groupCodes(values) };
}

/** Each permutation costs a pass over the Gram matrix for every column of the design matrix. */
const MOST_COLUMNS = 500;

export function requireDesignFits(terms: readonly Term[]): void {
  const widths = terms.map(({ codes, values }) => (values ? 1 : codes.reduce((a, b) => Math.max(a, b))));
  if (sumOf(widths) <= MOST_COLUMNS) return;
  const widest = Math.max(...widths);
  throw new KernelkitError(
    'limit-exceeded',
    `A design may have ${MOST_COLUMNS} columns, one for each number and each group, but ${show(terms[widths.indexOf(widest)].name)} has ${widest + 1} groups. If they are subjects, give it as option blocks.`,
  );
}
