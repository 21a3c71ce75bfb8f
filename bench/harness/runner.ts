// Times one JavaScript workload in a process of its own. runner.py and runner.R do the same for theirs.
import { writeFileSync } from 'node:fs';
import { register } from 'node:module';
import { join } from 'node:path';
import { readInputs, writeDoubles } from './exchange.ts';
import type { Job, Workload } from './job.ts';
import { watchPeak } from './memory.ts';

register('./built.js', import.meta.url);

const [file, jobName, peerName, folder, budget] = process.argv.slice(2);
const jobs: Job[] = (await import(file)).default;
const job = jobs.find(({ name }) => name === jobName) as Job;
const workload = (job.peers.find(({ name }) => name === peerName)?.run ?? job.run) as Workload;
const work = await workload(readInputs(folder));

const risenMb = watchPeak();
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
  peakMb = work.peakMb ?? risenMb();
  writeDoubles(join(folder, 'answer.f64'), (await work.answer?.()) ?? answer);
}
writeFileSync(join(folder, 'result.json'), JSON.stringify({ ms: Math.min(...times), peakMb }));
