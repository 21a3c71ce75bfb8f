// Loaded before a command, to report its peak memory in kB. Linux's `maxRSS` would count the parent's.
const fs = require('node:fs');

process.on('exit', () => {
  const status = fs.existsSync('/proc/self/status') ? fs.readFileSync('/proc/self/status', 'utf8') : '';
  fs.writeSync(3, status.match(/VmHWM:\s*(\d+)/)?.at(1) ?? String(process.resourceUsage().maxRSS));
});
