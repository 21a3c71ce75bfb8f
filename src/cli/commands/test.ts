import { KernelkitError, show, showAll } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import type { Table } from '../../core/table.ts';
import { planHsicTest } from '../../machines/inference/hsic.ts';
import { type MmdResult, planMmdTest } from '../../machines/inference/mmd.ts';
import type { PermutationResult } from '../../machines/inference/permutation-test.ts';
import { planKernelPca } from '../../machines/kernel-pca.ts';
import type { Selection } from '../../schema/select.ts';
import type { Step } from '../../workflow/steps.ts';
import { defineCommand } from '../framework/command.ts';
import type { Context } from '../framework/context.ts';
import { flag, shared } from '../framework/flags.ts';
import { brief, counted, listed } from '../framework/messages.ts';
import { unifiedLabels } from '../input/spellings.ts';
import { sharedUnits, suitBlocks } from '../input/units.ts';
import { describeKernel } from '../machines/flags.ts';
import { inputFlags, readInput } from '../machines/input.ts';

export default defineCommand({
  summary: 'Test whether samples differ by group (MMD) or depend on a number (HSIC)',
  description:
    'A permutation test. Samples that share a subject or a cage are not taken as independent: see --blocks. Writes a table of results.',
  examples: [
    'kernelkit test table.biom --metadata metadata.tsv --target diagnosis --blocks subject',
    'kernelkit test counts.csv --geometry radial --target ph --method hsic',
  ],
  options: {
    permutations: flag.number('the number of rearrangements (default: 9999; past 2,000 samples, 999)', 'N'),
    permute: flag.choice(
      ['within', 'whole'],
      'exchange values within blocks, or whole blocks (default: by the design)',
    ),
    seed: shared.seed,
  },
  flags: {
    target: { ...shared.target, help: 'the column of groups or numbers to test' },
    method: flag.choice(['mmd', 'hsic'], 'default: mmd for text or a few repeated whole numbers, else hsic'),
    blocks: flag.text(
      'NAME|none',
      'the column that marks samples which are not independent (default: one named like subject or cage)',
    ),
    pairwise: flag.switch('test each pair of groups too (default: for 3 to 20 groups)', true),
    ...inputFlags,
    plot: shared.plot,
  },
  async run(context) {
    const { target, pairwise } = context.flags;
    const given = context.flags.blocks === 'none' ? undefined : context.flags.blocks;
    const { rows, kernel, steps, taxa } = await readInput(context, [target, given]);
    if (target === undefined) {
      const others = rows.sheet.drop(rows.names).names;
      const message = `Name the column to test with option target: one of ${showAll(others.length ? others : rows.names, 20)}.`;
      throw new KernelkitError('invalid-option', message);
    }
    const { name: label, type } = rows.sheet.field(target);
    const blocks = context.flags.blocks === undefined ? sharedUnit(context, rows, label) : given;
    const isNumeric = type === 'number' && context.flags.method !== 'mmd';
    const values = isNumeric ? Array.from(rows.numbers(target)) : unifiedLabels(context, rows, target);
    const { method = looksLikeGroups(values) ? 'mmd' : 'hsic' } = context.flags;
    const data = await mapped(rows.data, steps);
    const options = {
      permutations: data.rowCount > 2000 ? 999 : 9999,
      ...context.options,
      kernel,
      blocks: blocks === undefined ? undefined : unifiedLabels(context, rows, blocks),
    };
    const result =
      method === 'mmd'
        ? await context.run(planMmdTest(data, values, { ...options, pairwise }))
        : await context.run(planHsicTest(data, { [label]: rows.numbers(target) }, options));

    const verdict = `${method === 'mmd' ? 'MMD²' : 'HSIC'} = ${brief(result.statistic)}, p = ${brief(result.pValue, 3)}`;
    const subject =
      'groups' in result
        ? `Groups of ${label}: ${listed(result.groups.map((group, k) => `${group} (${result.sizes[k]})`))}.`
        : `Dependence on ${label}, as a number.`;
    const { warnings, ...facts } = result;
    context.report(
      { method, target: label, blocks, ...facts },
      subject,
      `${verdict}, with the ${describeKernel(result.kernel)}.`,
      describeArrangements(result, blocks),
    );
    context.warn(...warnings);
    await context.write(resultTable(label, result));
    await context.plot(async ({ plotOrdination }) => {
      const model = await context.run(planKernelPca(data, { kernel: result.kernel }));
      const color = method === 'mmd' ? values.map(String) : rows.numbers(target);
      return { ...plotOrdination(model, { color, label, taxa }), title: `${label}: ${verdict}` };
    });
  },
});

async function mapped(data: Table, steps: Step[]): Promise<Table> {
  if (steps.length === 0) return data;
  const { fitPipeline } = await import('../../workflow/pipeline.ts');
  return fitPipeline(data, undefined, { steps }).transform(data);
}

/** Text, or codes: a few whole numbers, each of which stands more than once. */
function looksLikeGroups(values: Label[]): boolean {
  if (values.some((value) => typeof value !== 'number')) return true;
  const distinct = [...new Set(values)];
  const isCode = (value: Label) =>
    Number.isInteger(value) && values.indexOf(value) !== values.lastIndexOf(value);
  return distinct.length <= 12 && distinct.every(isCode);
}

function describeArrangements(
  { exact, permutations, permute }: PermutationResult & Pick<MmdResult, 'permute'>,
  blocks?: string,
) {
  const count = exact
    ? `All ${counted(permutations + 1, 'arrangement')}`
    : counted(permutations, 'permutation');
  return `${count}${{ free: '', both: '', runs: '', signs: '', within: ` within each ${blocks}`, whole: ` of whole blocks of ${blocks}` }[permute]}.`;
}

/** A column whose name and repeats show that the samples are not independent. */
function sharedUnit(
  context: Pick<Context, 'note' | 'warn'>,
  rows: Selection,
  target: string,
): string | undefined {
  const names = rows.sheet.names.filter((name) => name !== target);
  const [unit, ...others] = sharedUnits(names, (name) => rows.labels(name));
  if (unit === undefined) return undefined;
  const fact = `Some samples share a ${[unit, ...others].map((name) => show(name)).join(' or a ')}`;
  if (others.length > 0 || rows.names.includes(unit) || !suitBlocks(rows.labels(unit), rows.labels(target))) {
    context.warn(
      `${fact}, but the test took them as independent. If they are not, pass blocks: ${show(unit)}.`,
    );
    return undefined;
  }
  context.note(`${fact}, so they are tested in blocks. If they are independent, pass blocks: 'none'.`);
  return unit;
}

function resultTable(label: string, result: PermutationResult & Partial<Pick<MmdResult, 'pairs'>>) {
  const { pairs = [] } = result;
  const all = [result, ...pairs];
  return {
    comparison: [label, ...pairs.map(({ groups }) => groups.join(' vs '))],
    statistic: all.map(({ statistic }) => statistic),
    p_value: all.map(({ pValue }) => pValue),
    adjusted_p_value: [null, ...pairs.map(({ adjustedPValue }) => adjustedPValue)],
    permutations: all.map(({ permutations }) => permutations),
  };
}
