import { defineConfig } from 'tsdown';

export default defineConfig([
  {
    // A file per module, so that an application's bundler keeps only the modules it uses.
    entry: ['src/index.ts', 'src/{io,plot,sql,parallel}/{index,node,*worker}.ts'],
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
    // So are the small libraries that most commands use. The heavy ones are loaded only for some files.
    deps: {
      alwaysBundle: [/^(?:commander|valibot|papaparse|pure-rand|comlink|@stdlib)\b/],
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
            test: /src.io.(?:(?:text.|node.)?(?!png|index|node)[\w-]+|microbiome.features)\.ts$/,
          },
          { name: 'kdi', test: /src.scaling.kdi\.ts$/ },
        ],
      },
    },
    fixedExtension: false,
    dts: false,
    logLevel: 'warn',
  },
]);
