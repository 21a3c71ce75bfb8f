// The package as its users get it: packed or cloned, and installed outside the checkout.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { build, createServer, preview } from 'vite';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { launchChromium, startExplore } from '../support/browser.ts';
import { parseColumns } from '../support/shared.ts';

const TABLE = 'x\n0\n1\n2\n3\n100\n';
const SCALED = [0, 0.2042980157, 0.4363669692, 0.6406649849, 1].map((value) => expect.closeTo(value, 7));
const INSTALL_TIME = 900_000;

const home = mkdtempSync(join(tmpdir(), 'kernelkit-package-'));
// What npm and vitest set for this run would otherwise reach the installs.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^(NODE_ENV|npm_(?!config_))/.test(name)),
);

async function run(cwd, program, ...args) {
  const running = promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 });
  return (await running.catch((error) => Promise.reject(new Error(error.message + error.stdout)))).stdout;
}

async function install(name, source) {
  const project = join(home, name);
  mkdirSync(project);
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  await run(project, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', source);
  return project;
}

/** A repository of the working tree as it is now, committed or not. */
async function snapshot() {
  const folder = join(home, 'repository');
  const files = await run('.', 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(folder, file));
  const git = (...args) =>
    run(folder, 'git', '-c', 'user.name=test', '-c', 'user.email=test@localhost', ...args);
  await git('init');
  await git('add', '--all');
  await git('commit', '--message', 'Snapshot');
  return folder;
}

async function expectWorking(project) {
  writeFileSync(join(project, 'table.csv'), TABLE);
  const command = join(project, 'node_modules/.bin/kernelkit');
  const table = await run(project, command, 'scale', 'table.csv', '--plot', 'scale.svg');
  expect(parseColumns(table).x).toEqual(SCALED);
  expect(readFileSync(join(project, 'scale.svg'), 'utf8')).toMatch(/^<svg/);

  const script =
    "import { fitKdi } from 'kernelkit'; console.log(String(fitKdi([0, 1, 2, 3, 100]).transform([0, 1, 2, 3, 100]).column(0)));";
  const printed = await run(project, process.execPath, '--input-type=module', '--eval', script);
  expect(printed.split(',').map(Number)).toEqual(SCALED);

  const server = await startExplore([], { cli: command });
  onTestFinished(server.stop);
  expect(await (await fetch(server.url)).text()).toContain('kernelkit workbench');
}

afterAll(() => rmSync(home, { recursive: true }));

describe('the packed file', () => {
  let [tarball, files, project] = [];
  beforeAll(async () => {
    // Packing builds the package, whose messages come before the list.
    const printed = await run('.', 'npm', 'pack', '--json', '--pack-destination', home);
    const [packed] = JSON.parse(printed.slice(printed.search(/^\[$/m)));
    [tarball, files] = [join(home, packed.filename), packed.files.map(({ path }) => path)];
    project = await install('packed', tarball);
  }, INSTALL_TIME);

  it('passes publint and arethetypeswrong', async () => {
    const tool = (name) => resolve('node_modules/.bin', name);
    expect(await run('.', tool('publint'), 'run', tarball, '--strict')).not.toMatch(/Errors|Warnings/);
    expect(await run('.', tool('attw'), tarball, '--profile', 'esm-only')).toContain('kernelkit/plot');
  });

  it('holds code and its licences, and no data set', () => {
    const expected =
      /^(?:package\.json|LICENSE|\w+\.md|dist\/.*\.(?:js|d\.ts)|dist\/cli\/(?:package\.json|h5wasm\.mjs|.*\.js\.bytecode)|dist\/(?:workbench|cli)\/.*\.(?:html|css|svg|md))$/;
    expect(files.filter((path) => !expected.test(path))).toEqual([]);
    expect(files).toContain('dist/workbench/index.html');
  });

  it('scales a table, by command and by library, and serves the workbench', () => expectWorking(project));

  async function bundle(source) {
    const entry = join(project, 'entry.js');
    writeFileSync(entry, source);
    const options = { write: false, modulePreload: false, rollupOptions: { input: entry } };
    const { output } = await build({ root: project, configFile: false, logLevel: 'error', build: options });
    return output.find(({ isEntry }) => isEntry);
  }

  it.each([
    ['{ loadKdi as used }', 15],
    ['{ fitKdi as used }', 25],
    ['{ densityGrid as used }', 15],
  ])('bundles %s from its root entry within %i kB gzipped', async (imported, most) => {
    const { code, dynamicImports } = await bundle(
      `import ${imported} from 'kernelkit'; globalThis.used = used;`,
    );
    expect(dynamicImports).toEqual([]);
    expect(gzipSync(code).length / 1000).toBeLessThan(most);
  });

  it('leaves the heavy readers out of a bundle until a file needs them', async () => {
    const { moduleIds, imports } = await bundle("import * as io from 'kernelkit/io'; globalThis.io = io;");
    expect(imports).toEqual([]);
    expect(
      moduleIds.filter((id) => /node_modules\/(?:h5wasm|hyparquet|@uwdata|saxen|geotiff|wavefile)/.test(id)),
    ).toEqual([]);
  });

  const servers = {
    development: async (config) => (await createServer(config)).listen(),
    production: async (config) => (await build(config)) && preview(config),
  };

  it.each(Object.keys(servers))('works in a Vite application with no configuration, in %s', async (mode) => {
    cpSync('test/package/app', project, { recursive: true });
    const server = await servers[mode]({ root: project, configFile: false, logLevel: 'error' });
    onTestFinished(() => server.close());
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(150_000);
    await page.goto(server.resolvedUrls.local[0]);
    const outcome = await (await page.waitForFunction(() => window.outcome)).jsonValue();
    expect(outcome).toEqual({
      scaled: SCALED,
      query: expect.stringContaining('"orders"'),
      direct: expect.objectContaining({ rmse: expect.any(Number) }),
      pooled: outcome.direct,
    });
    expect(await page.locator('body > svg').textContent()).toContain('Density of x');
    expect(page.workers()).toHaveLength(2);
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(false);
  });
});

it('builds and works when it is installed from a git URL', { timeout: INSTALL_TIME }, async () => {
  await expectWorking(await install('cloned', `git+file://${await snapshot()}`));
});
