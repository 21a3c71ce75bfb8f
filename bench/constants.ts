// npx tsx bench/constants.ts [PATTERN]
// A comment in src/ that ends in "Empirical." marks a line whose numbers have no derivation. This halves and doubles
// each of them, and prints how the held-out loss of its method changes.
// No change at all means that these tables are too small to reach that number.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'vite';
import { mean } from '../src/numeric/vectors.ts';
import { sharedPath } from '../test/support/shared.ts';
import { LOSSES } from './constant-losses.ts';

/** The first line after the mark that has a number. */
const MARKED = /(?<=Empirical\.\s*(?:\*\/)?\s*\n(?:.*\bfor \(.*\)\n)?)(?!.*\bfor \(.*\)$).+/gm;
/** Numbers, but for exponents, shares of the progress bar, and a bare 0, 1 or 2, which belong to the formula. */
const NUMBER = /(?<![\w.]|\*\* -?|progress: .*)(?![012](?![\w.]))\d[\d_]*(?:\.\d+)?(?:e-?\d+)?/g;

const constants: { file: string; line: number; digits: string }[] = [];

/** Lets the environment override each marked number, so that one bundle serves every trial. */
function transform(text: string, path: string): string {
  return text.replace(MARKED, (marked, start) =>
    marked.replace(NUMBER, (digits) => {
      const line = text.slice(0, start).split('\n').length;
      const index = constants.push({ file: path.replace(/.*\/src\//, ''), line, digits }) - 1;
      return `Number(process.env.CONSTANT_${index} ?? ${digits})`;
    }),
  );
}

const outDir = mkdtempSync(join(tmpdir(), 'kernelkit-'));
await build({
  configFile: false,
  logLevel: 'error',
  plugins: [{ name: 'constants', enforce: 'pre', transform }],
  ssr: { noExternal: true },
  build: {
    ssr: 'bench/constant-losses.ts',
    outDir,
    rollupOptions: { output: { entryFileNames: 'losses.mjs' } },
  },
});

function lossesOf(folder: string, overrides = {}): number[] {
  const script = `import('./losses.mjs').then(({ LOSSES }) => console.log(JSON.stringify(LOSSES['${folder}']())))`;
  const env = { ...process.env, KERNELKIT_SHARED: sharedPath(''), ...overrides };
  return JSON.parse(execFileSync(process.execPath, ['-e', script], { cwd: outDir, env, encoding: 'utf8' }));
}

console.log('| File | Line | Value | Loss at half | Loss at twice |\n|---|--:|--:|--:|--:|');
for (const folder of Object.keys(LOSSES).filter((name) => name.match(process.argv[2] ?? ''))) {
  const usual = lossesOf(folder);
  for (const [index, { file, line, digits }] of constants.entries()) {
    if (!file.startsWith(folder)) continue;
    const value = Number(digits.replaceAll('_', ''));
    const changes = [value / 2, value * 2].map((other) => {
      const losses = lossesOf(folder, {
        [`CONSTANT_${index}`]: /[.e]/.test(digits) ? other : Math.round(other),
      });
      return `${(100 * Math.expm1(mean(losses.map((loss, k) => Math.log(loss / usual[k]))))).toFixed(1)}%`;
    });
    console.log(`| ${file} | ${line} | ${digits} | ${changes.join(' | ')} |`);
  }
}
rmSync(outDir, { recursive: true });
