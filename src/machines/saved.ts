// Parts that the saved forms of several kernel machines share.
import * as v from 'valibot';
import { savedNumbers } from '../core/model.ts';
import { savedExpansion } from './gram/expansion.ts';

export const DISAGREE = 'The number of fitted functions does not match the rest';

export const columns = v.pipe(v.array(savedNumbers), v.minLength(1));

export const oneFunction = v.pipe(
  savedExpansion,
  v.check(({ offsets }) => offsets.length === 1, DISAGREE),
);

export const hasShape = (table: Float64Array[], rows: number, count: number) =>
  table.length === count && table.every(({ length }) => length === rows);
