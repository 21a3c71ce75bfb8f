import { existsSync, readFileSync, writeFileSync } from 'node:fs';

/** On Linux, maxRSS starts from the parent's peak, while VmHWM can be reset to the present size. */
const onLinux = existsSync('/proc/self/clear_refs');

/** The peak resident memory of a process on Linux. */
export const peakKbOf = (id: number) =>
  Number.parseInt(readFileSync(`/proc/${id}/status`, 'utf8').split('VmHWM:')[1], 10);

const peakKb = () => (onLinux ? peakKbOf(process.pid) : process.resourceUsage().maxRSS);

/** The function that it returns tells how many MB the peak of resident memory has risen since. */
export function watchPeak(): () => number {
  if (onLinux) writeFileSync('/proc/self/clear_refs', '5');
  const start = peakKb();
  return () => (peakKb() - start) / 1024;
}
