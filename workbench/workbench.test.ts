import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { flag } from '../src/cli/framework/flags.ts';
import { aligned } from '../src/cli/framework/messages.ts';
import { commandLine, givenFlags } from './call.ts';
import { literal } from './engine/literal.ts';
import { toBlocks } from './page/parts/blocks.ts';
import { SAMPLES, sampleFile } from './samples.ts';

it('writes a command whose words a shell gives back unchanged', () => {
  const target = `it's "$(odd)" \`*\` \\ ;`;
  const flags = { target, trim: true, header: false, minPoints: '5', exclude: [], by: undefined };
  const line = commandLine({ command: 'scale', file: '-my file.csv', flags });
  const { stdout } = spawnSync('sh', ['-c', `printf '%s\\n' ${line}`], { encoding: 'utf8' });
  expect(stdout.trimEnd().split('\n')).toEqual([
    'kernelkit',
    'scale',
    './-my file.csv',
    '--target',
    target,
    '--trim',
    '--no-header',
    '--min-points',
    '5',
  ]);
});

it('lists names so that the command line splits them again', () => {
  const columns = ['mass, kg', 'size (")', 'a'];
  expect(flag.names('').parse(givenFlags({ columns })[0][1])).toEqual(columns);
});

it('writes any value as source text that gives it back', () => {
  const value = fc.oneof(fc.jsonValue({ stringUnit: 'binary-ascii' }), fc.constant(-Infinity));
  fc.assert(
    fc.property(value, (given) => {
      expect(JSON.stringify(new Function(`return ${literal(given)}`)())).toBe(JSON.stringify(given));
    }),
  );
});

it('finds the cells of a lined-up table among sentences', () => {
  const table = [
    ['', 'balanced accuracy', 'AUROC'],
    ['svm', '0.9 ± 0.1', ''],
    ['commonest class', '', '0.5'],
  ];
  expect(toBlocks(['Fitted  it.', 'Scores:', ...aligned(table), 'Done.'])).toEqual([
    'Fitted  it.',
    'Scores:',
    table,
    'Done.',
  ]);
});

it('makes the same samples every time, as they are described', async () => {
  const microbes = SAMPLES.find(({ name }) => name === 'microbes');
  const text = await sampleFile(microbes).text();
  expect(await sampleFile(microbes).text()).toBe(text);
  expect(text.match(/,0(?=,)/g).length / (90 * 80)).toBeCloseTo(0.5, 1);
});
