import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { CLI, scratch, toCsv } from '../support/cli.ts';
import { samples } from '../support/samples.ts';

function table(rows) {
  const [a, b, noise] = [1, 2, 3].map((seed) => samples.normal(rows, seed));
  return { a, b, y: a.map((x, row) => x * b[row] + noise[row]) };
}

it('writes the same bytes on two threads as on one', () => {
  const dir = scratch({ 'a.csv': table(3000) });
  const [one, two] = [1, 2].map((threads) =>
    dir.run(`regress a.csv --target y --terms 1 --folds 2 --model ${threads}.json --threads ${threads}`),
  );
  expect(two.stdout).toBe(one.stdout);
  expect(dir.read('2.json')).toBe(dir.read('1.json'));
});

it.each(['1', '2'])('stops at Ctrl-C in a long fit, and leaves no file: %s threads', async (threads) => {
  const dir = scratch();
  const args = 'regress - --target y --method svr --output out.csv --model m.json --threads'.split(' ');
  const child = spawn(process.execPath, [CLI, ...args, threads], { cwd: dir.folder });
  const exit = once(child, 'exit');
  // The pipe holds less than the table, so the command is running once it has taken all of it.
  await new Promise((resolve) => child.stdin.end(toCsv(table(30_000)), resolve));
  await setTimeout(500);
  child.kill('SIGINT');
  const [code, signal] = await exit;
  expect(signal ?? code).toBeOneOf(['SIGINT', 130]);
  expect(dir.list()).toEqual([]);
});

/** Lines of about 250 bytes, in which some cells run on to another line or leave the block to the general reader. */
function longLines(format) {
  const x = samples.normal(4000, 1);
  const note = (row) => (row % 3 ? 'é'.repeat(100) : `a "b",\n${'c'.repeat(200)}`);
  const lineOf = (value, row) =>
    format === 'csv'
      ? `${row % 9 ? value : ''},${row % 20},"${note(row).replaceAll('"', '""')}"`
      : JSON.stringify({ x: row % 9 ? value : null, k: row % 20, note: note(row) });
  const part = `${Array.from(x, lineOf).join('\n')}\n`;
  return format === 'csv' ? `x,k,note\n${part.repeat(60)}# a comment\n${part.repeat(15)}` : part.repeat(75);
}

it.each(['csv', 'jsonl'])(
  'reads and writes a long file of %s alike on any number of threads',
  (format) => {
    const dir = scratch({ [`a.${format}`]: longLines(format) });
    // Workers start only for this much input.
    expect(statSync(dir.path(`a.${format}`)).size).toBeGreaterThan(64e6);
    const bytesOf = (command) => {
      dir.run(`${command} a.${format} -o b.${format}`);
      return createHash('md5')
        .update(readFileSync(dir.path(`b.${format}`)))
        .digest('hex');
    };
    const alone = bytesOf('scale --model m.json --threads 1');
    expect(bytesOf('scale --threads 3')).toBe(alone);
    expect(bytesOf('apply m.json --threads 2')).toBe(alone);
  },
  60_000,
);
