// The server behind `explore`. It listens on loopback, and gives out the workbench and the named files only.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, extname, join, sep } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { KernelkitError } from '../../core/errors.ts';
import { sourceOfPath } from '../../io/node/inputs.ts';
import { replayable } from '../../io/node/replayable.ts';
import { fileError } from '../../io/node/system-errors.ts';
import type { Source } from '../../io/source.ts';

/** The files that were named, and the flags for reading the table as they would be typed. */
export interface Served {
  /** The path or the name of each, by its role: `table`, `metadata` or `taxonomy`. */
  files: Record<string, string>;
  reading: Record<string, string | readonly string[] | boolean>;
}

interface Resource {
  type: string;
  open(): Source;
}

const ADDRESS = '127.0.0.1';
/** Any other name that leads here is another site's, which could then read what the page can. */
const OWN_HOST = /^(?:127\.0\.0\.1|localhost)(?::\d+)?$/i;

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.md': 'text/plain; charset=utf-8',
};
const BYTES = 'application/octet-stream';

const HEADERS = {
  'Cache-Control': 'no-store',
  // The page states its own policy too, but a worker takes only the one that its script came with.
  'Content-Security-Policy': "connect-src 'self'; frame-ancestors 'none'",
  'Cross-Origin-Resource-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
};

/** Serves the built workbench in `folder` until the process ends, and gives its address. */
export async function serveWorkbench(folder: string, port: number, served?: Served): Promise<string> {
  // Requests are looked up in these lists. No path is ever made from one.
  const own = ownFiles(folder);
  const named = served ? await namedFiles(served) : new Map<string, Resource>();
  // Other users of the machine can reach loopback too, so the named files need a key.
  const key = randomBytes(16).toString('base64url');

  async function answer({ headers, method, url = '' }: IncomingMessage, response: ServerResponse) {
    const refuse = (status: number, text: string) =>
      response.writeHead(status, { ...HEADERS, 'Content-Type': 'text/plain; charset=utf-8' }).end(text);
    const [path, query] = url.split('?');
    const resource = own.get(path) ?? named.get(path);
    if (!OWN_HOST.test(headers.host ?? '')) return refuse(403, `Ask for ${ADDRESS} or localhost.`);
    if (method !== 'GET' && method !== 'HEAD') return refuse(405, 'Only GET is served.');
    if (!resource)
      return refuse(404, 'There is no such file. Open the address that kernelkit explore printed.');
    if (named.has(path) && new URLSearchParams(query).get('key') !== key) {
      return refuse(403, 'This address is out of date. Open the one that kernelkit explore printed.');
    }
    try {
      const source = resource.open();
      // An asset's name holds a hash of its contents.
      const caching = path.startsWith('/assets/') && { 'Cache-Control': 'max-age=31536000, immutable' };
      response.writeHead(200, { ...HEADERS, ...caching, 'Content-Type': resource.type });
      await pipeline(source.chunks(), response);
    } catch {
      if (!response.headersSent) refuse(404, 'The file can no longer be read.');
    }
  }

  const server = createServer(answer).listen(port, ADDRESS);
  await once(server, 'listening').catch(({ code }) => {
    const cause = code === 'EADDRINUSE' ? 'is in use' : 'cannot be used';
    throw new KernelkitError('invalid-option', `Port ${port} ${cause}. Pass another, or leave out --port.`);
  });
  return `http://${ADDRESS}:${(server.address() as AddressInfo).port}/${served ? `?key=${key}` : ''}`;
}

function ownFiles(folder: string): Map<string, Resource> {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(extname);
  const resourceOf = (file: string) => ({
    type: TYPES[extname(file)] ?? BYTES,
    open: () => sourceOfPath(join(folder, file)),
  });
  return new Map([
    ['/', resourceOf('index.html')],
    ...files.map((file) => [`/${file.replaceAll(sep, '/')}`, resourceOf(file)] as const),
  ]);
}

async function namedFiles({ files, reading }: Served): Promise<Map<string, Resource>> {
  const paths = Object.entries(files);
  const names = paths.map(([role, path]) => [role, path === '-' ? 'input' : basename(path)]);
  const bytes = Buffer.from(JSON.stringify({ files: Object.fromEntries(names), reading }));
  const named = new Map<string, Resource>([
    ['/named/list', { type: 'application/json', open: () => ({ chunks: () => [bytes] }) }],
  ]);
  for (const [role, path] of paths) named.set(`/named/${role}`, await namedFile(path));
  return named;
}

/** A file on disk is opened at each request, so reloading the page shows its edits. A pipe's bytes are kept. */
async function namedFile(path: string): Promise<Resource> {
  try {
    const source = sourceOfPath(path);
    await source.ranges?.read(0, 0);
    const kept = source.ranges ? undefined : await replayable(source);
    return { type: BYTES, open: () => kept ?? sourceOfPath(path) };
  } catch (error) {
    throw fileError(error, 'read', path);
  }
}
