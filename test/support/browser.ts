import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';

/** Starts the browser that `CHROMIUM` names, or else the Chromium on the PATH. */
export function launchChromium() {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  if (!executablePath)
    throw new Error('Chromium is not on the PATH. Install it, or set CHROMIUM to its path.');
  return chromium.launch({ executablePath, args: ['--disable-gpu'] });
}

/** Runs `kernelkit explore`, and gives the address that it prints. */
export async function startExplore(args = [], { cli = resolve('dist/cli/main.js'), input = '' } = {}) {
  const server = spawn(process.execPath, [cli, 'explore', ...args]);
  server.stdin.end(input);
  const failed = once(server, 'exit').then(() => Promise.reject(new Error(String(server.stderr.read()))));
  const [line] = await Promise.race([once(server.stdout, 'data'), failed]);
  return { url: String(line).trim(), stop: () => void server.kill() };
}

/** Waits until the workbench has no job running or about to run. */
export function settled(page) {
  return page.waitForFunction(
    () => document.querySelector('main') && !document.querySelector('[aria-busy=true]:not([hidden] *)'),
  );
}
