import { KernelkitError, show, showAll } from '../../core/errors.ts';
import type { Label } from '../../core/labels.ts';
import type { Table } from '../../core/table.ts';
import type { Selection } from '../../io/select.ts';
import { planHsicTest } from '../../machines/inference/hsic.ts';
import { type MmdResult, planMmdTest } from '../../machines/inference/mmd.ts';
import type { PermutationResult } from '../../machines/inference/permutation-test.ts';
import { planKernelPca } from '../../machines/kernel-pca.ts';
import type { Step } from '../../workflow/steps.ts';
import { defineCommand } from '../framework/command.ts';
import { flag, shared } from '../framework/flags.ts';
import { brief, counted, listed } from '../framework/messages.ts';
import { describeKernel } from '../machines/flags.ts';
import { inputFlags, readInput } from '../machines/input.ts';

export default defineCommand({
  summary: 'Test whether samples differ by group (MMD) or depend on a number (HSIC)',
  description:
    'A permutation test. If samples share a subject or a cage, name that column with --blocks. Writes a table of results.',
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
      'NAME',
      'the column, such as the subject, that marks samples which are not independent',
    ),
    pairwise: flag.switch('test each pair of groups too (default: for 3 to 20 groups)', true),
    ...inputFlags,
    plot: shared.plot,
  },
  async run(context) {
    const { target, blocks, pairwise } = context.flags;
    const { rows, kernel, steps, taxa } = await readInput(context, [target, blocks]);
    if (target === undefined) {
      const others = rows.sheet.drop(rows.names).names;
      const message = `Name the column to test with option target: one of ${showAll(others.length ? others : rows.names, 20)}.`;
      throw new KernelkitError('invalid-option', message);
    }
    const { name: label, type } = rows.sheet.field(target);
    const isNumeric = type === 'number' && context.flags.method !== 'mmd';
    const values = isNumeric ? Array.from(rows.numbers(target)) : rows.labels(target);
    const { method = looksLikeGroups(values) ? 'mmd' : 'hsic' } = context.flags;
    const data = await mapped(rows.data, steps);
    const options = {
      permutations: data.rowCount > 2000 ? 999 : 9999,
      ...context.options,
      kernel,
      blocks: blocks === undefined ? undefined : rows.labels(blocks),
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
      { method, target: label, ...facts },
      subject,
      `${verdict}, with the ${describeKernel(result.kernel)}.`,
      describeArrangements(result, blocks),
    );
    context.warn(...warnings, ...(blocks === undefined ? repeatedMeasures(rows, label) : []));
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
  return `${count}${{ free: '', within: ` within each ${blocks}`, whole: ` of whole blocks of ${blocks}` }[permute]}.`;
}

const UNIT =
  /subject|patient|participant|individual|donor|cage|litter|household|(?:host|mouse|animal)[ ._-]?id/i;

/** Points out a column whose name and repeats suggest that the samples are not independent. */
function repeatedMeasures(rows: Selection, target: string): string[] {
  const repeats = (name: string) => {
    const present = rows.labels(name).filter((label) => label !== null);
    return new Set(present).size < present.length && new Set(present).size > 1;
  };
  const unit = rows.sheet
    .drop([...rows.names, target])
    .names.find((name) => UNIT.test(name) && repeats(name));
  if (unit === undefined) return [];
  return [
    `Some samples share a ${show(unit)}, but the test took them as independent. If they are not, pass blocks: ${show(unit)}.`,
  ];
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
