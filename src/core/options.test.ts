import * as v from 'valibot';
import { expect, it } from 'vitest';
import { expectRefusal } from '../../test/support/expect.ts';
import { parseOptions, positive } from './options.ts';

const entries = { cost: v.optional(v.union([positive, v.picklist(['auto', 'none'])]), 1) };

it('fills in defaults for absent and undefined options', () => {
  expect(parseOptions(entries)).toEqual({ cost: 1 });
  expect(parseOptions(entries, { cost: undefined })).toEqual({ cost: 1 });
});

it('names the option, what it takes and what it got', () => {
  const message = 'Option cost must be a positive number or "auto" or "none", but got -1.';
  expectRefusal(() => parseOptions(entries, { cost: -1 }), 'invalid-option', message);
  expectRefusal(() => parseOptions(entries, { cots: 1 }), 'invalid-option', /"cots".*cost/);
  expectRefusal(() => parseOptions(entries, 3), 'invalid-option', /must be an object/);
});
