import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig, type Plugin } from 'vite';

/** The folder of each package that is bundled, by its name. */
const bundled = new Map<string, string>();

/** Vite's own list of licences leaves out the workers, which hold nearly all of the code. */
function licences({ write }: { write: boolean }): Plugin {
  return {
    name: 'licences',
    generateBundle(_options, bundle) {
      for (const id of Object.values(bundle).flatMap((file) => ('moduleIds' in file ? file.moduleIds : []))) {
        const [folder, name] = /[^\0]*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(id) ?? [];
        if (folder) bundled.set(name, folder);
      }
      if (!write) return;
      const sections = [...bundled].sort().map(([name, folder]) => {
        const read = (file: string) => readFileSync(join(folder, file), 'utf8');
        const texts = readdirSync(folder).filter((file) => /^(?:licen[cs]e|notice)/i.test(file));
        return [`## ${name} (${JSON.parse(read('package.json')).license})`, ...texts.map(read)].join('\n\n');
      });
      const source = ['# The packages that the workbench bundles', ...sections].join('\n\n');
      this.emitFile({ type: 'asset', fileName: 'licences.md', source });
    },
  };
}

/** Each format's reader is a `read.ts`, so its file is named after its folder. */
function chunkFileNames({ facadeModuleId }: { facadeModuleId: string | null }): string {
  return `assets/${/(\w+)\/read\.ts$/.exec(facadeModuleId ?? '')?.[1] ?? '[name]'}-[hash].js`;
}

export default defineConfig({
  // Relative addresses let the folder be hosted under any path.
  base: './',
  logLevel: 'warn',
  plugins: [licences({ write: true })],
  // As a module, the worker can load each heavy reader only when it is needed.
  worker: {
    format: 'es',
    plugins: () => [licences({ write: false })],
    rollupOptions: { output: { chunkFileNames } },
  },
  build: {
    outDir: '../dist/workbench',
    emptyOutDir: true,
    target: 'es2023',
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 8000,
  },
});
