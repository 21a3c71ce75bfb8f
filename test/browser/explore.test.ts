// The server of `kernelkit explore`.
import { request } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { startExplore } from '../support/browser.ts';
import { scratch } from '../support/cli.ts';

const TABLE = 'a,b\n1,2\n3,4\n';

async function explore(args, options = {}) {
  const { url, stop } = await startExplore(args, options);
  onTestFinished(stop);
  const { hostname, port, search } = new URL(url);
  // Unlike `fetch`, this sends a path and a Host header as they are given.
  const ask = (path, more = {}) =>
    new Promise((resolve, reject) => {
      const read = async (response) => resolve([response.statusCode, (await response.toArray()).join('')]);
      request({ hostname, port, path, ...more }, read)
        .on('error', reject)
        .end();
    });
  return { hostname, port, search, ask };
}

it('gives out its own files and the named one, and nothing else', async () => {
  const dir = scratch({ 'named.csv': TABLE, 'other.csv': 'private' });
  const { hostname, search, ask } = await explore([dir.path('named.csv')]);
  expect(hostname).toBe('127.0.0.1');
  expect(await ask('/')).toEqual([200, expect.stringContaining('kernelkit workbench')]);
  expect(await ask(`/named/table${search}`)).toEqual([200, TABLE]);
  expect((await ask(`/named/list${search}`))[1]).not.toContain(dir.folder);
  for (const path of [
    '/other.csv',
    '/named/other.csv',
    dir.path('other.csv'),
    '/../index.js',
    '/%2e%2e/index.js',
    '/assets',
  ]) {
    expect((await ask(path + search))[0], path).toBe(404);
  }
  expect((await ask('/', { method: 'POST' }))[0]).toBe(405);
  dir.write('named.csv', 'edited');
  expect(await ask(`/named/table${search}`)).toEqual([200, 'edited']);
});

it('refuses another Host, and the named file without its key', async () => {
  const { port, search, ask } = await explore(['-'], { input: TABLE });
  const under = (host) => ask(`/named/table${search}`, { headers: { host } });
  expect(await under(`localhost:${port}`)).toEqual([200, TABLE]);
  for (const host of [`site.invalid:${port}`, `localhost.invalid:${port}`, '127.0.0.1.invalid']) {
    expect((await under(host))[0], host).toBe(403);
  }
  for (const query of ['', '?key=', '?key=wrong']) expect((await ask(`/named/table${query}`))[0]).toBe(403);
});

it('says in one line why it cannot start', async () => {
  const dir = scratch();
  const { port } = await explore([]);
  expect(dir.fail(`explore --port ${port}`)).toContain(`Port ${port} is in use`);
  expect(dir.fail('explore --port 1e6')).toContain('--port must be a whole number');
  expect(dir.fail('explore absent.csv')).toContain('absent.csv');
  expect(dir.fail('explore .')).toContain('folder');
});
