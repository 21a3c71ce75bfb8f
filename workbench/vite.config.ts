import { defineConfig } from 'vite';

export default defineConfig({
  // Relative addresses let the folder be hosted under any path.
  base: './',
  logLevel: 'warn',
  // The worker loads each command, and each heavy reader, only when it is needed.
  worker: { format: 'es' },
  build: {
    outDir: '../dist/workbench',
    emptyOutDir: true,
    target: 'es2023',
    modulePreload: false,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 8000,
  },
});
