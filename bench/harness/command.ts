import { spawnSync } from 'node:child_process';

/** Loaded before the command, to report its peak memory in kB. Linux's `maxRSS` would count the parent's. */
const REPORT_PEAK = `import fs from 'node:fs';
  const status = () => fs.existsSync('/proc/self/status') ? fs.readFileSync('/proc/self/status', 'utf8') : '';
  process.on('exit', () => fs.writeSync(3, status().match(/VmHWM:\\s*(\\d+)/)?.at(1) ?? String(process.resourceUsage().maxRSS)));`;

/** Runs the built command line in a process of its own. The time includes its start. */
export function runCommand(args: readonly string[]) {
  const preload = `data:text/javascript,${encodeURIComponent(REPORT_PEAK)}`;
  const start = performance.now();
  const run = spawnSync(process.execPath, ['--import', preload, 'dist/cli/main.js', ...args], {
    // With this set, Node parses every root certificate as it starts, which a command never needs.
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  if (run.status !== 0) throw new Error(String(run.stderr));
  return { ms: performance.now() - start, peakMb: Number(run.output[3]) / 1024 };
}
