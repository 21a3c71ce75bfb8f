// Runs the code of the README, the manual and examples/, against the built package.
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import ts from 'typescript';
import { afterAll, describe, expect, it } from 'vitest';
import { CLI } from '../support/cli.ts';
import { blocksOf, EXAMPLES, PAGES } from './pages.ts';

// Inside the checkout, a program can import the package by its name.
mkdirSync('.cache', { recursive: true });
const home = resolve(mkdtempSync('.cache/docs-'));
afterAll(() => rmSync(home, { recursive: true }));
writeFileSync(join(home, 'kernelkit'), `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`, {
  mode: 0o755,
});

/** An empty folder but for `data/`, and the modules that the examples take their data from. */
function freshFolder() {
  const folder = mkdtempSync(join(home, 'run-'));
  symlinkSync(resolve('node_modules/vega-datasets/data'), join(folder, 'data'));
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
  return folder;
}

function run(cwd, program, args) {
  const env = { ...process.env, PATH: home + delimiter + process.env.PATH };
  const running = promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 28, timeout: 150_000 });
  running.child.stdin.end();
  return running;
}

const runners = {
  sh: (folder, code) => run(folder, 'bash', ['-euo', 'pipefail', '-c', code]),
  ts(folder, code) {
    writeFileSync(join(folder, 'program.mjs'), ts.transpile(code, { module: 'esnext', target: 'esnext' }));
    return run(folder, process.execPath, ['program.mjs']);
  },
};

const runnable = (page) => blocksOf(page).filter(({ language, skip }) => language in runners && !skip);
const failureOf = (running) =>
  running.then(
    () => undefined,
    (error) => error.stderr || error.message,
  );

describe.concurrent('the code', () => {
  // The blocks of a page share a folder, so one may read what an earlier one wrote.
  it.for(PAGES.filter((page) => runnable(page).length > 0))('of %s runs', async (page, { expect }) => {
    const folder = freshFolder();
    for (const { language, code, place } of runnable(page)) {
      expect.soft(await failureOf(runners[language](folder, code)), place).toBeUndefined();
    }
  });

  // An example's first comment shows its use. An argument without brackets is data that the reader must bring.
  const needsData = (path) => new RegExp(`${path} +[A-Z<]`).test(readFileSync(path, 'utf8'));
  it.for(EXAMPLES.filter((path) => !needsData(path)))('of %s runs', async (path, { expect }) => {
    const args = ['--import', 'tsx', resolve(path)];
    expect(await failureOf(run(freshFolder(), process.execPath, args))).toBeUndefined();
  });
});

it('has only commands and flags that exist, even where it cannot be run', async () => {
  const skipped = PAGES.flatMap(blocksOf).filter(({ language, skip }) => language === 'sh' && skip);
  const helps = {};
  for (const { code, place } of skipped) {
    for (const [, command, rest] of code
      .replaceAll('\\\n', '')
      .matchAll(/(?:^|[|&] *|npx )kernelkit ([a-z]+)([^|#\n]*)/gm)) {
      helps[command] ??= (await run(home, 'kernelkit', [command, '--help'])).stdout;
      expect.soft(helps[command], place).toContain(`Usage: kernelkit ${command}`);
      const unknown = (rest.match(/(?<= )--[\w-]+/g) ?? []).filter(
        (flag) => !helps[command].includes(`${flag} `),
      );
      expect.soft(unknown, place).toEqual([]);
    }
  }
});

it('is correctly typed', () => {
  const blocks = PAGES.flatMap(runnable).filter(({ language }) => language === 'ts');
  const files = blocks.map(({ code, place }) => {
    const file = join(home, `${place.replace(/[/:]/g, '-')}.ts`);
    writeFileSync(file, code);
    return file;
  });
  const { config } = ts.readConfigFile('tsconfig.json', ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, resolve('.'));
  const paths = {
    kernelkit: [resolve('src/index.ts')],
    'kernelkit/*': [resolve('src/*/node.ts'), resolve('src/*/index.ts')],
  };
  const roots = [...files, ...EXAMPLES];
  const program = ts.createProgram(roots, { ...options, paths, noUnusedLocals: false });
  const errors = roots.flatMap((file) => ts.getPreEmitDiagnostics(program, program.getSourceFile(file)));
  expect(ts.formatDiagnostics(errors, ts.createCompilerHost(options))).toBe('');
});
