import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { chromium } from 'playwright-core';

/** The browser that an environment `variable` names, or else the first of these on the PATH. */
export function findBrowser(variable, names) {
  const onPath = names.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`${names[0]} is not on the PATH. Install it, or set ${variable} to its path.`);
  return path;
}

export function launchChromium() {
  const executablePath = findBrowser('CHROMIUM', ['chromium', 'chromium-browser', 'google-chrome']);
  return chromium.launch({ executablePath, args: ['--disable-gpu'] });
}

/** Runs `kernelkit explore`, and gives the address that it prints. */
export async function startExplore(args = [], { cli = resolve('dist/cli/main.js'), input = '' } = {}) {
  const server = spawn(process.execPath, [cli, 'explore', ...args]);
  server.stdin.end(input);
  const ended = once(server, 'exit');
  const failed = ended.then(() => Promise.reject(new Error(String(server.stderr.read()))));
  const [line] = await Promise.race([once(server.stdout, 'data'), failed]);
  return { url: String(line).trim(), stop: () => (server.kill() ? ended.then(() => {}) : undefined) };
}

/** Waits until the workbench has no job running or about to run. */
export function settled(page) {
  return page.waitForFunction(
    () => document.querySelector('main') && !document.querySelector('[aria-busy=true]'),
  );
}
