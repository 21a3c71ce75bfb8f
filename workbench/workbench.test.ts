import { spawnSync } from 'node:child_process';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { flag } from '../src/cli/framework/flags.ts';
import { aligned } from '../src/cli/framework/messages.ts';
import { commandLine, givenFlags } from './call.ts';
import { literal } from './engine/literal.ts';
import { toBlocks } from './page/parts/blocks.ts';
import { flagsOf, fromAddress, toAddress, withChanges, withFlags, withRole } from './page/state.ts';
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
    ...[
      '--output',
      '_my file-scaled.csv',
      '--model',
      '_my file-scaled.json',
      '--plot',
      '_my file-scaled.svg',
    ],
  ]);
});

it('lists names so that the command line splits them again', () => {
  const columns = ['mass, kg', 'size (")', 'a', '"quoted", too', ' padded '];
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

it('keeps any state in the address, and passes over a damaged part', () => {
  const value = fc.oneof(fc.string(), fc.boolean(), fc.array(fc.string()));
  const flags = fc.dictionary(fc.constantFrom('target', 'columns', 'trim'), value, { minKeys: 1 });
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), flags, (table, scale) => {
      const state = { view: 'scale', files: { table }, settings: { scale } };
      expect(fromAddress(toAddress(state))).toEqual(state);
    }),
    { seed: 1 },
  );
  const { settings } = fromAddress('#set-scale={"alpha"&set-ica={"seed":7}&set-cluster={"clusters":"3"}');
  expect(settings).toEqual({ cluster: { clusters: '3' } });
});

it('gives the target no other role', () => {
  const flags = { target: 'a', blocks: 'b', covariates: ['b', 'c'] };
  expect(flagsOf(withChanges(flags, { target: 'b' }))).toEqual({ target: 'b', covariates: ['c'] });
  expect(flagsOf(withChanges(flags, { weights: 'a' }))).toEqual({
    ...flags,
    target: undefined,
    weights: 'a',
  });
});

it('keeps a preset off once it has been turned off', () => {
  const presets = { target: 'a' };
  const off = withFlags(fromAddress(''), 'cluster', presets, { target: undefined });
  const later = withFlags(off, 'cluster', presets, { clusters: '3' });
  expect(flagsOf(presets, fromAddress(toAddress(later)).settings.cluster)).toEqual({ clusters: '3' });
});

it('exchanges the roles of two files', () => {
  const files = { table: 'a', metadata: 'b' };
  expect(withRole(files, 'b', 'table')).toEqual({ table: 'b', metadata: 'a' });
  expect(withRole(files, 'b', 'taxonomy')).toEqual({ table: 'a', taxonomy: 'b' });
  expect(withRole(files, 'b', undefined)).toEqual({ table: 'a' });
});
