import { readdirSync, readFileSync } from 'node:fs';
import { defineConfig } from 'tsdown';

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
    entry: 'src/cli/{main,*worker}.ts',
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
    ],
    fixedExtension: false,
    dts: false,
    logLevel: 'warn',
  },
]);
