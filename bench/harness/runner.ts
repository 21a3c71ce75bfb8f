// Times one JavaScript workload in a process of its own. runner.py and runner.R do the same for theirs.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readInputs, writeDoubles } from './exchange.ts';
import type { Job, Workload } from './job.ts';

const [file, jobName, peerName, folder, budget] = process.argv.slice(2);
const jobs: Job[] = (await import(file)).default;
const job = jobs.find(({ name }) => name === jobName) as Job;
const workload = (job.peers.find(({ name }) => name === peerName)?.run ?? job.run) as Workload;
const work = await workload(readInputs(folder));

/** On Linux, maxRSS starts from the parent's peak, while VmHWM can be reset to the present size. */
const onLinux = existsSync('/proc/self/clear_refs');
const peakKb = () =>
  onLinux
    ? Number.parseInt(readFileSync('/proc/self/status', 'utf8').split('VmHWM:')[1], 10)
    : process.resourceUsage().maxRSS;
if (onLinux) writeFileSync('/proc/self/clear_refs', '5');
const resident = peakKb();
const times: number[] = [];
let peakMb = 0;
for (
  let spent = 0;
  times.length === 0 || (spent < +budget && times.length < 200) || (times.length < 2 && spent < 5 * +budget);
) {
  const start = performance.now();
  const answer = await work();
  times.push(performance.now() - start);
  spent += times[times.length - 1];
  if (times.length > 1) continue;
  peakMb = work.peakMb ?? (peakKb() - resident) / 1024;
  writeDoubles(join(folder, 'answer.f64'), (await work.answer?.()) ?? answer);
}
writeFileSync(join(folder, 'result.json'), JSON.stringify({ ms: Math.min(...times), peakMb }));
