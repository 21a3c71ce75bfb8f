import { readdirSync, readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { defineConfig } from 'tsdown';
import { asFunction, bytecodePath } from './src/cli/node/bytecode.ts';

/** V8's bytecode for every function of a module. It records V8's flags, which must be the usual ones by then. */
function bytecodeOf(source: string): Uint8Array {
  setFlagsFromString('--no-lazy');
  const script = new Script(asFunction(source));
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

/** The licences of the packages that some modules come from. */
function licencesOf(moduleIds: string[]): string {
  const roots = new Set(moduleIds.flatMap((id) => /^.*node_modules.(?:@[^\\/]+.)?[^\\/]+/.exec(id) ?? []));
  const texts = [...roots].flatMap((root) =>
    readdirSync(root)
      .filter((name) => /^licen[cs]e/i.test(name))
      .map((name) => readFileSync(`${root}/${name}`, 'utf8')),
  );
  return [...new Set(texts)].join('\n\n---\n\n');
}

/** h5wasm can only be imported. The command line requires this module, which imports it. */
const H5WASM_MODULE = 'h5wasm.mjs';

export default defineConfig([
  {
    // A file per module, so that an application's bundler keeps only the modules it uses.
    entry: ['src/index.ts', 'src/{io,plot,sql,onnx,parallel}/{index,node,*worker}.ts'],
    // The workbench is built by Vite, and far less often.
    clean: ['dist/**', '!dist/workbench/**'],
    unbundle: true,
    platform: 'neutral',
    deps: { neverBundle: [/^node:/] },
    dts: true,
    logLevel: 'warn',
  },
  {
    // The command line is bundled: loading a few files instead of hundreds keeps start-up short.
    entry: {
      main: 'src/cli/launch.ts',
      program: 'src/cli/main.ts',
      'node-worker': 'src/cli/node-worker.ts',
      'block-worker': 'src/cli/block-worker.ts',
    },
    // Node 20 takes saved bytecode only for scripts, and loads them sooner than modules.
    format: 'cjs',
    checks: { legacyCjs: false },
    outExtensions: () => ({ js: '.js' }),
    outDir: 'dist/cli',
    platform: 'node',
    // So are the libraries that most commands use, and those for Parquet and Arrow, in chunks that load on demand.
    deps: {
      alwaysBundle: [/^(?:commander|valibot|papaparse|pure-rand|comlink|hyparquet|hysnappy|saxen|@uwdata)\b/],
      onlyBundle: false,
    },
    // What most commands need is three files, where the bundler would make thirty.
    outputOptions: {
      comments: { jsdoc: false },
      dynamicImportInCjs: false,
      paths: { h5wasm: `./${H5WASM_MODULE}` },
      strict: true,
      codeSplitting: {
        groups: [
          { name: 'core', test: /src.(?:core.|numeric.simd.(?:workspace|loader))/ },
          {
            name: 'files',
            test: /src.(?:schema|io).(?:(?:bounds.|text.|node.)?(?!png|index|node)[\w-]+|typed.load)\.ts$/,
          },
          { name: 'kdi', test: /src.scaling.kdi\.ts$/ },
        ],
      },
    },
    plugins: [
      {
        name: 'licences',
        generateBundle(_options, bundle) {
          const moduleIds = Object.values(bundle).flatMap((file) =>
            'moduleIds' in file ? file.moduleIds : [],
          );
          this.emitFile({ type: 'asset', fileName: 'licenses.md', source: licencesOf(moduleIds) });
        },
      },
      {
        name: 'launch-files',
        generateBundle(_options, bundle) {
          this.emitFile({ type: 'asset', fileName: H5WASM_MODULE, source: "export * from 'h5wasm';\n" });
          this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
          for (const file of Object.values(bundle)) {
            if (file.type !== 'chunk' || file.name === 'main') continue;
            this.emitFile({
              type: 'asset',
              fileName: bytecodePath(file.fileName),
              source: bytecodeOf(file.code),
            });
          }
        },
      },
    ],
    dts: false,
    logLevel: 'warn',
  },
]);
