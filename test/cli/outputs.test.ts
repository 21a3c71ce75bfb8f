import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, it, vi } from 'vitest';
import { fitKdi, saveModel } from '../../src/index.ts';
import { CLI, scratch, toCsv } from '../support/cli.ts';

const LONG = toCsv({ x: Array.from({ length: 400_000 }, (_, row) => row + 0.5) });
const MODEL = saveModel(fitKdi({ x: [0, 1e5, 4e5] }));
const prepared = (files = {}) => scratch({ 'm.json': MODEL, 'out.csv': 'precious', ...files });
const start = (folder, args) => spawn(process.execPath, [CLI, ...args.split(' ')], { cwd: folder.folder });

describe('an existing output file is left as it was', () => {
  it('when the input is cut short', () => {
    const folder = prepared({ 'a.csv.gz': gzipSync(LONG, { level: 1 }).subarray(0, -100) });
    expect(folder.fail('apply m.json a.csv.gz --output out.csv')).toMatch(/a\.csv\.gz .* cut short/);
    expect(folder.read('out.csv')).toBe('precious');
  });

  it.skipIf(process.platform === 'win32')('when there is no room for the new one', () => {
    const folder = prepared({ 'a.csv': LONG });
    const limited = [
      '-c',
      'ulimit -f 100; exec "$@"',
      'sh',
      process.execPath,
      CLI,
      'scale',
      'a.csv',
      '-o',
      'out.csv',
    ];
    const { status, stderr } = spawnSync('sh', limited, { cwd: folder.folder, encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, 'kernelkit: Cannot write out.csv: file too large.\n']);
    expect([folder.read('out.csv'), folder.list()]).toEqual(['precious', ['a.csv', 'm.json', 'out.csv']]);
  });

  it.each(['SIGINT', 'SIGKILL'])('when the run ends by %s', async (signal) => {
    const folder = prepared();
    const child = start(folder, 'apply m.json - --output out.csv');
    await new Promise((done) => child.stdin.write(LONG, done));
    await vi.waitFor(() => expect(folder.list()).toHaveLength(3), 60_000);
    child.kill(signal);
    await once(child, 'exit');
    expect(folder.read('out.csv')).toBe('precious');
    if (signal === 'SIGINT') expect(folder.list()).toEqual(['m.json', 'out.csv']);
  });

  it('when it is the input, by any name', () => {
    const folder = scratch({ 'a.csv': 'x\n1\n2\n' });
    symlinkSync('a.csv', folder.path('link.csv'));
    expect(folder.fail('scale a.csv --output link.csv')).toMatch(/is an input/);
    expect(folder.read('a.csv')).toBe('x\n1\n2\n');
  });
});

it('a closed pipe is no error, and the model is still saved', async () => {
  const folder = scratch({ 'a.csv': LONG });
  const child = start(folder, 'scale a.csv --model m.json');
  await once(child.stdout, 'data');
  child.stdout.destroy();
  expect(await once(child, 'exit')).toEqual([0, null]);
  expect(folder.list()).toEqual(['a.csv', 'm.json']);
});

it('scale reads a long pipe twice, by way of a copy', () => {
  const note = 'a'.repeat(4000);
  const text = toCsv({ x: Array.from({ length: 12_000 }, (_, row) => row), note: Array(12_000).fill(note) });
  expect(scratch().run('scale - --json', text).json).toMatchObject({ rows: 12_000, columns: ['x'] });
});

it('apply reads no faster than its output is taken', async () => {
  const child = start(prepared(), 'apply m.json -');
  const rows = LONG.slice(2);
  child.stdin.on('error', () => {}).write('x\n');
  for (let copy = 0; copy < 10; copy++) child.stdin.write(rows);
  await once(child.stdout, 'readable');
  await new Promise((done) => setTimeout(done, 700));
  expect(child.stdin.writableLength).toBeGreaterThan(5 * rows.length);
  child.kill();
});

it('the help lists every command, and a command has examples', () => {
  const folder = scratch();
  const names = readdirSync('src/cli/commands').map((file) => file.replace('.ts', ''));
  const { stdout } = folder.run('--help');
  for (const name of names) expect(stdout).toMatch(new RegExp(`^  ${name} `, 'm'));
  expect(folder.run('scale --help').stdout).toMatch(/Examples:\n {2}kernelkit scale /);
});
