import { spawnSync } from 'node:child_process';

/** Runs the built command line in a process of its own. The time includes its start. */
export function runCommand(args: readonly string[]) {
  const start = performance.now();
  const run = spawnSync(
    process.execPath,
    ['--require', './bench/harness/report-peak.cjs', 'dist/cli/main.js', ...args],
    {
      // With this set, Node parses every root certificate as it starts, which a command never needs.
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    },
  );
  if (run.status !== 0) throw new Error(String(run.stderr));
  return { ms: performance.now() - start, peakMb: Number(run.output[3]) / 1024 };
}
