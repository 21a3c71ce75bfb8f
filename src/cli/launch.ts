#!/usr/bin/env node
// The executable. It runs the bundle with the bytecode that the build saved beside each file, since parsing and
// compiling would take half of the start-up. V8 ignores bytecode from another of its versions, and compiles as usual.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { asFunction, bytecodePath } from './node/bytecode.ts';

const modules = new Map<string, { exports: unknown }>();

function load(id: string): unknown {
  if (!(id.startsWith('./') && id.endsWith('.js'))) return require(id);
  let module = modules.get(id);
  if (!module) {
    module = { exports: {} };
    modules.set(id, module);
    const filename = join(__dirname, id);
    const script = new Script(asFunction(readFileSync(filename, 'utf8')), {
      filename,
      cachedData: readFileSync(bytecodePath(filename)),
    });
    script.runInThisContext()(module.exports, load, module, filename, __dirname);
  }
  return module.exports;
}

void (load('./program.js') as typeof import('./main.ts')).main();
