import { defineConfig } from 'vitest/config';

/** Suites that need more than Node, or more time. Each is a folder of `test/` with an npm script. */
const slowSuites = ['data', 'python', 'spark', 'browser', 'package', 'docs'];

export default defineConfig({
  test: {
    testTimeout: 180_000,
    hookTimeout: 180_000,
    isolate: false,
    // By default one core is left idle, which on two cores is half of them.
    maxWorkers: '100%',
    setupFiles: 'test/support/setup.ts',
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{src,test,workbench}/**/*.test.ts'],
          exclude: slowSuites.map((name) => `test/${name}/**`),
        },
      },
      ...slowSuites.map((name) => ({
        extends: true as const,
        test: { name, include: [`test/${name}/**/*.test.ts`] },
      })),
    ],
  },
});
