import { spawn } from 'node:child_process';
import { once } from 'node:events';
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
