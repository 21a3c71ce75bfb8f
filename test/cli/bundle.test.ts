import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, it } from 'vitest';
import { asFunction, bytecodePath } from '../../src/cli/node/bytecode.ts';
import { CLI } from '../support/cli.ts';

const folder = dirname(CLI);
/** The files that load on demand, which have a hash in their names. */
const chunks = readdirSync(folder).filter((name) => /-[\w-]{8}\.js$/.test(name));

function inNode(code) {
  const { status, stdout, stderr } = spawnSync(process.execPath, ['-p', code], {
    cwd: folder,
    encoding: 'utf8',
  });
  expect(status, stderr).toBe(0);
  return stdout.trim();
}

it('can load every file of the bundle, with the packages that it requires', () => {
  expect(chunks.length).toBeGreaterThan(20);
  const loaded = inNode(`${JSON.stringify(chunks)}.map((name) => require('./' + name)).length`);
  expect(Number(loaded)).toBe(chunks.length);
}, 30_000);

it('has bytecode that the Node that built it accepts', () => {
  const source = `(${asFunction})(fs.readFileSync('program.js', 'utf8'))`;
  const options = `{ cachedData: fs.readFileSync('${bytecodePath('program.js')}') }`;
  expect(inNode(`new vm.Script(${source}, ${options}).cachedDataRejected`)).toBe('false');
});
