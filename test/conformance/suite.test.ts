// The conventions that every model keeps. Each file in cases/ default-exports a list of:
//   name      names the case, and its frozen files in test/fixtures/format-*/
//   fit       (data, target, options) => model
//   apply     (model, data) => a Table, or one value for each row
//   input     'column' (one column), 'columnwise' (columns treated apart) or 'rows' (the default)
//   target    'labels' or 'numbers', if the model takes one
//   units     (result, factor) => the result in the original units; by default results are free of units
//   shifts    false if an offset changes the answer by design, as for compositions
//   fills     true if the model takes missing values and fills them in
//   tolerance for rescaled and shifted data; 1e-6 by default
//   bad       options that must be refused, each an object with one key
// Set FREEZE_MODELS=1 to write the frozen files that are missing.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tableFromArrays } from '@uwdata/flechette';
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../src/core/random.ts';
import { KernelkitError, loadModel, saveModel, Table, toTable } from '../../src/index.ts';
import { toOnnx } from '../../src/onnx/index.ts';
import { transformSql } from '../../src/sql/index.ts';
import { loaders, restoreModel } from '../../src/workflow/save.ts';
import { damage } from '../support/damage.ts';
import { expectClose, expectRefusal, flat } from '../support/expect.ts';
import { expectSameInOnnx, expectSameInSql, isExportable } from '../support/exported.ts';

const cases = Object.values(import.meta.glob('./cases/*.ts', { eager: true, import: 'default' })).flat();
const FIXTURES = 'test/fixtures';
const FROZEN = readdirSync(FIXTURES, { recursive: true })
  .filter((path) => /^format-.*\.json$/.test(path))
  .map((path) => `${FIXTURES}/${path}`);
const ROWS = 90;

/** Three skewed groups of positive values, on a grid of 2⁻¹⁰ so that a timestamp adds to them exactly. */
function example({ input, target }, seed = 1) {
  const random = createRandom(seed);
  const draw = (centres) =>
    Float64Array.from({ length: ROWS }, (_, row) => {
      const value = centres[row % 3] + Math.exp(0.5 * random.normal());
      return Math.round(value * 1024) / 1024;
    });
  const columns = { a: draw([1, 7, 13]), b: draw([9, 1, 6]), c: draw([2, 3, 9]) };
  const targets = {
    labels: Array.from(columns.a, (_, row) => ['low', 'middle', 'high'][row % 3]),
    numbers: columns.a.map((a) => Math.sin(a / 3) + 0.1 * random.normal()),
  };
  return { data: input === 'column' ? { a: columns.a } : columns, target: targets[target] };
}

const mapColumns = (data, change) =>
  Object.fromEntries(Object.entries(data).map(([name, column]) => [name, change(column, name)]));

const rowOf = (result, row) => (result instanceof Table ? result.toRows()[row] : [result[row]]);

/** Overwrites every number, text and collection that a caller can reach and that is not frozen. */
function scribble(value, seen = new Set()) {
  if (typeof value !== 'object' || value === null || seen.has(value)) return;
  seen.add(value);
  if (ArrayBuffer.isView(value)) return void value.fill(7);
  for (const key of Object.keys(value)) {
    if (typeof value[key] === 'number' || typeof value[key] === 'string') Reflect.set(value, key, 7);
    else scribble(value[key], seen);
  }
}

/** Awkward data may be refused in words, or fitted without a NaN. Nothing else will do. */
function expectSoundOrRefused(action) {
  let result;
  try {
    result = action();
  } catch (error) {
    expect(error).toBeInstanceOf(KernelkitError);
    expect(error.code, error.message).toMatch(/insufficient-data|invalid-data/);
    return;
  }
  expect(flat(result).filter(Number.isNaN)).toEqual([]);
}

it('has a case for every kind of model', () => {
  const kinds = cases.map((each) => each.fit(example(each).data, example(each).target).kind);
  expect(Object.keys(loaders).filter((kind) => !kinds.includes(kind))).toEqual([]);
});

it('has a case for every frozen file, and still has all those of format version 1', () => {
  expect(FROZEN.filter((path) => !cases.some(({ name }) => path.endsWith(`/${name}.json`)))).toEqual([]);
  expect(FROZEN.filter((path) => path.includes('format-1'))).toHaveLength(34);
});

describe.each(cases)('$name', (each) => {
  const { fit, apply, input = 'rows', units = (result) => result, tolerance = 1e-6 } = each;
  const { data, target } = example(each);
  const fresh = example(each, 2).data;
  const model = fit(data, target);
  const expected = flat(apply(model, fresh));
  const close = { absolute: tolerance, relative: tolerance };

  it('is frozen, and gives the same bits when fitted again', () => {
    expect(Object.isFrozen(model)).toBe(true);
    expect(model.warnings).toBeInstanceOf(Array);
    expect(saveModel(fit(data, target))).toBe(saveModel(model));
  });

  it('predicts bit for bit after saving and loading', () => {
    const loaded = loadModel(saveModel(model));
    expect(flat(apply(loaded, fresh))).toEqual(expected);
    expect(JSON.parse(saveModel(loaded))).toEqual(JSON.parse(saveModel(model)));
    expect(flat(apply(restoreModel({ kind: model.kind, ...model.toState() }), fresh))).toEqual(expected);
  });

  it('opens its frozen files whole, and has one of the current format', () => {
    const current = `${FIXTURES}/format-${JSON.parse(saveModel(model)).version}/${each.name}.json`;
    if (process.env.FREEZE_MODELS && !existsSync(current)) {
      const frozen = { model: JSON.parse(saveModel(model)), data: mapColumns(fresh, flat), expected };
      writeFileSync(current, `${JSON.stringify(frozen)}\n`);
    }
    const paths = FROZEN.filter((path) => path.endsWith(`/${each.name}.json`));
    for (const path of new Set([current, ...paths])) {
      const frozen = JSON.parse(readFileSync(path, 'utf8'));
      const loaded = loadModel(JSON.stringify(frozen.model));
      expectClose(apply(loaded, frozen.data), frozen.expected, { absolute: 1e-12, relative: 1e-9 });
      const { version, checksum, ...state } = frozen.model;
      expect(JSON.parse(saveModel(loaded))).toMatchObject(state);
    }
  });

  it('refuses a saved model with a part of the wrong type', () => {
    const saved = JSON.parse(saveModel(model));
    for (const key of Object.keys(saved)) {
      expectRefusal(() => loadModel(JSON.stringify({ ...saved, [key]: [[{}]] })), 'invalid-model');
    }
  });

  it('refuses a damaged file', () => {
    const random = createRandom(8);
    const text = saveModel(model);
    for (let trial = 0; trial < 40; trial++) {
      const { damaged } = damage(text, random);
      if (damaged !== text) expectRefusal(() => loadModel(damaged), 'invalid-model');
    }
  });

  it('refuses a damaged file of version 1, which has no checksum, in words, or else stays usable', () => {
    const random = createRandom(8);
    const text = JSON.stringify({ ...JSON.parse(saveModel(model)), version: 1, checksum: undefined });
    for (let trial = 0; trial < 40; trial++) {
      const { damaged, change } = damage(text, random);
      try {
        apply(loadModel(damaged), fresh);
      } catch (error) {
        expect(error, `${change}: ${error.stack}`).toBeInstanceOf(KernelkitError);
      }
    }
  });

  if (!isExportable(model)) {
    it('is refused for export by the name of its step', () => {
      for (const write of [toOnnx, (own) => transformSql(own, 't')])
        expectRefusal(() => write(model), 'invalid-model', /cannot be exported/);
    });
  } else {
    // Rows beyond the training range, and one with a gap.
    const wider = mapColumns(fresh, (column) => [...column, 40, 0.25, 3]);
    wider.a[ROWS + 2] = null;
    it('scores the same in onnxruntime', () => expectSameInOnnx(model, wider));
    it('scores the same in DuckDB', () => expectSameInSql(model, wider));
  }

  it('leaves its input alone, and does not change with it', () => {
    const own = example(each);
    const fitted = fit(own.data, own.target);
    apply(fitted, own.data);
    expect(own).toEqual(example(each));
    for (const column of Object.values(own.data)) column.fill(1);
    own.target?.fill(1);
    expect(flat(apply(fitted, fresh))).toEqual(expected);
  });

  it('does not change when a caller writes to its arrays', () => {
    const text = saveModel(model);
    for (const own of [fit(data, target), loadModel(text)]) {
      scribble(own);
      expect(flat(apply(own, fresh))).toEqual(expected);
      expect(saveModel(own)).toBe(text);
    }
  });

  it('gives a row alone the bits that it gets in a batch', () => {
    const batch = apply(model, fresh);
    for (const row of [0, 1, 46, ROWS - 1]) {
      const alone = apply(
        model,
        mapColumns(fresh, (column) => [column[row]]),
      );
      expect(rowOf(alone, 0)).toEqual(rowOf(batch, row));
    }
    expect(
      flat(
        apply(
          model,
          mapColumns(fresh, () => []),
        ),
      ),
    ).toEqual([]);
  });

  it('takes every form of data', () => {
    const forms = [
      toTable,
      (columns) => toTable(columns).toRows(),
      (columns) => toTable(columns).toRecords(),
      tableFromArrays,
    ];
    for (const form of forms) expect(flat(apply(fit(form(data), target), form(fresh)))).toEqual(expected);
  });

  it.each([1e-17, 1e17])('is unchanged when the data are rescaled by %d', (factor) => {
    const rescale = (columns) => mapColumns(columns, (column) => column.map((value) => value * factor));
    expectClose(units(apply(fit(rescale(data), target), rescale(fresh)), factor), expected, close);
  });

  if (each.shifts !== false) {
    it('is unchanged when the data are shifted by a timestamp', () => {
      const shift = (columns) => mapColumns(columns, (column) => column.map((value) => value + 1.7e9));
      expectClose(apply(fit(shift(data), target), shift(fresh)), expected, close);
    });
  }

  it('keeps the convention for missing values', () => {
    const spoil = (columns) => ({ ...columns, a: Array.from(columns.a).with(4, null) });
    if (each.fills) {
      expect(flat(apply(fit(spoil(data), target), spoil(fresh))).filter(Number.isNaN)).toEqual([]);
    } else if (input === 'rows') {
      const place = { row: 4, column: 'a' };
      expect(expectRefusal(() => fit(spoil(data), target), 'missing-value')).toMatchObject(place);
      expect(expectRefusal(() => apply(model, spoil(fresh)), 'missing-value')).toMatchObject(place);
    } else {
      const result = apply(fit(spoil(data), target), spoil(fresh));
      expect(rowOf(result, 4)[0]).toBeNaN();
      expect(rowOf(result, 5)[0]).not.toBeNaN();
    }
  });

  it.each([Infinity, 'text'])('refuses %s by its row', (cell) => {
    const spoilt = { ...data, a: Array.from(data.a).with(6, cell) };
    expect(expectRefusal(() => fit(spoilt, target), 'invalid-data').row).toBe(6);
  });

  it('refuses empty data', () => {
    expectRefusal(
      () =>
        fit(
          mapColumns(data, () => []),
          target && [],
        ),
      'insufficient-data',
    );
  });

  it('is sound on constant and one-row data, or refuses them', () => {
    const constant = mapColumns(data, (column) => column.map(() => 7));
    const oneRow = mapColumns(data, (column) => [column[0]]);
    expectSoundOrRefused(() => apply(fit(constant, target), constant));
    expectSoundOrRefused(() => apply(fit({ ...data, a: constant.a }, target), fresh));
    expectSoundOrRefused(() => apply(fit(oneRow, target?.slice(0, 1)), oneRow));
  });

  if (input !== 'column') {
    it('matches columns by name, and refuses the wrong ones', () => {
      const { a, b, c } = fresh;
      expect(flat(apply(model, { c, note: Array(ROWS).fill('text'), a, b }))).toEqual(expected);
      expectRefusal(() => apply(model, { a, b }), 'column-mismatch', /"c"/);
      expectRefusal(() => apply(model, [[1, 2]]), 'column-mismatch');
    });
  }

  if (target) {
    it('refuses a target of another length', () => {
      expectRefusal(() => fit(data, target.slice(1)), 'invalid-data');
    });
  }

  it('refuses bad options by name', () => {
    for (const options of [{ bandwith: 1 }, ...(each.bad ?? [])]) {
      expectRefusal(() => fit(data, target, options), 'invalid-option', Object.keys(options)[0]);
    }
  });
});
