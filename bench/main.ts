// npm run bench -- [PATTERN] [--no-peers] [--all] [--write]
// Times each job whose file or name matches PATTERN beside its installed peers, and prints a Markdown table.
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { cpus, tmpdir, totalmem } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { writeInputs } from './harness/exchange.ts';
import type { Job, Peer } from './harness/job.ts';
import { measure } from './harness/measure.ts';
import { figure, print, publish, row, whole } from './harness/report.ts';

const { values: flags, positionals } = parseArgs({
  options: { 'no-peers': { type: 'boolean' }, all: { type: 'boolean' }, write: { type: 'boolean' } },
  allowPositionals: true,
});
const pattern = new RegExp(positionals[0] ?? '', 'i');

/** Jobs that give a peer the same work on the same inputs share its measurement. */
const measured: { inputs: Job['inputs']; run: Peer['run']; result: ReturnType<typeof measure> }[] = [];

function measurePeer(file: string, job: Job, peer: Peer, folder: string) {
  const same = measured.find(({ inputs, run }) => inputs === job.inputs && run === peer.run);
  if (same) return same.result;
  const result = measure(file, job, peer, folder);
  measured.push({ inputs: job.inputs, run: peer.run, result });
  return result;
}

async function compare(file: string, job: Job, folder: string): Promise<void> {
  const inputs = await job.inputs(folder);
  if (!inputs) return console.error(`Skipped "${job.name}": its data are not at hand.`);
  writeInputs(folder, inputs);
  const ours = measure(file, job, undefined, folder);
  if (!ours) return console.error(`Skipped "${job.name}": what runs it is not installed.`);
  const own = [job.name, figure(ours.ms), whole(ours.peakMb)];
  let compared = 0;
  for (const peer of flags['no-peers'] ? [] : job.peers) {
    const theirs = measurePeer(file, job, peer, folder);
    if (!theirs) {
      console.error(`Skipped ${peer.name}: it is not installed.`);
      continue;
    }
    const [ratio, target] = [theirs.ms / ours.ms, peer.target ?? 2];
    const verdict = ratio < target ? ` **misses ${target}×**` : target < 2 ? ` (target ${target}×)` : '';
    const { ok, note } = peer.agree(ours.answer, theirs.answer, inputs);
    if (!ok) process.exitCode = 1;
    row([
      ...(compared++ ? ['', '', ''] : own),
      ...[peer.name, figure(theirs.ms), whole(theirs.peakMb)],
      `${figure(ratio)}×${verdict}`,
      ok ? note : `**disagree:** ${note}`,
    ]);
  }
  if (!compared) row([...own, ...Array(5).fill('')]);
}

const memory = Math.round(totalmem() / 2 ** 30);
print(`${cpus()[0].model.trim()}, ${cpus().length} cores, ${memory} GB, Node ${process.version}.\n`);
row(['Job', 'ms', 'MB', 'Peer', 'Its ms', 'Its MB', 'Ratio', 'Answers']);
row(['---', '--:', '--:', '---', '--:', '--:', '--:', '---']);
for (const name of readdirSync('bench/jobs')) {
  const file = new URL(`jobs/${name}`, import.meta.url).href;
  for (const job of (await import(file)).default as Job[]) {
    const askedByName = positionals.length > 0 && pattern.test(job.name);
    if (!askedByName && (!pattern.test(name) || (job.slow && !flags.all))) continue;
    const folder = mkdtempSync(join(tmpdir(), 'kernelkit-bench-'));
    try {
      await compare(file, job, folder);
    } catch (error) {
      console.error(error);
      row([job.name, '**failed**', ...Array(6).fill('')]);
      process.exitCode = 1;
    }
    rmSync(folder, { recursive: true });
  }
}

if (flags.write) publish('bench');
