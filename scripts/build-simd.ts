// Compiles each AssemblyScript file in routines/ and writes a typed module that embeds it to generated/.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const SOURCES = 'src/numeric/simd/routines';
const OUTPUT = 'src/numeric/simd/generated';
const FLAGS = '-O3 --enable simd --runtime stub --importMemory --noExportMemory --noAssert --use abort=';
/** Helpers are inlined up to this many expressions, since a call inside a vector loop spills every register. */
const INLINE_SIZE = 400;
const ARRAY_TYPES: Record<string, string> = {
  F64s: 'Float64Array',
  I32s: 'Int32Array',
  U8s: 'Uint8Array',
};

/** The text of a file and of everything it imports. */
function withImports(path: string): string {
  const source = readFileSync(path, 'utf8');
  const imports = [...source.matchAll(/from '(\.[^']+)'/g)];
  return source + imports.map(([, name]) => withImports(join(dirname(path), `${name}.ts`))).join('');
}

async function compile(path: string): Promise<Uint8Array> {
  const { default: asc } = await import('assemblyscript/asc');
  const { default: binaryen } = await import('assemblyscript/binaryen');
  let binary: Uint8Array = new Uint8Array();
  const { error, stderr } = await asc.main([path, '--outFile', 'routines.wasm', ...FLAGS.split(' ')], {
    writeFile(_name, contents) {
      binary = contents as Uint8Array;
    },
  });
  if (error) throw new Error(`${path} does not compile:\n${stderr}`);
  const module = binaryen.readBinary(binary);
  module.setFeatures(binaryen.Features.All & ~binaryen.Features.GC);
  // Modules share their memory with the workspaces, so one that kept constants there would be overwritten.
  if (/\(data /.test(module.emitText())) {
    throw new Error(`${path} needs static data. Avoid arrays, strings and Math functions with tables.`);
  }
  if (readFileSync(path, 'utf8').includes('@noinline')) return binary;
  binaryen.setAlwaysInlineMaxSize(INLINE_SIZE);
  module.runPasses(['inlining-optimizing']);
  return module.emitBinary();
}

/** A typed function for each exported routine, which passes arrays as their addresses. */
function wrappers(source: string): string {
  const signatures = source.matchAll(
    /(\/\*\*(?:(?!\*\/).)*\*\/\n)?export function (\w+)\(([^)]*)\): (\w+)/gs,
  );
  return Array.from(signatures, ([, comment = '', name, list, returns]) => {
    const parameters = Array.from(list.matchAll(/(\w+): (\w+)/g), ([, id, type]) => ({
      id,
      array: ARRAY_TYPES[type],
    }));
    const typed = parameters.map(({ id, array }) => `${id}: ${array ?? 'number'}`);
    const first = parameters.find(({ array }) => array)?.id;
    const passed = parameters.map(({ id, array }) => (array ? `${id}.byteOffset` : id));
    const [type, verb] = returns === 'void' ? ['void', ''] : ['number', 'return '];
    const call = `${verb}routinesFor(${first}).${name}(${passed.join(', ')});`;
    return `${comment}export function ${name}(${typed.join(', ')}): ${type} {\n  ${call}\n}\n`;
  }).join('\n');
}

mkdirSync(OUTPUT, { recursive: true });
for (const file of readdirSync(SOURCES).filter((name) => name.endsWith('.ts'))) {
  const [path, target] = [join(SOURCES, file), join(OUTPUT, file)];
  const hash = createHash('sha256')
    .update(withImports(path))
    .update(readFileSync(new URL(import.meta.url)));
  const header = `// Generated from routines/${file} (${hash.digest('hex').slice(0, 16)}). Do not edit.\n`;
  if (existsSync(target) && readFileSync(target, 'utf8').startsWith(header)) continue;
  // Hexadecimal keeps each byte's digits in step, so it gzips a fifth smaller than base64.
  const digits = Buffer.from(await compile(path)).toString('hex');
  const embedding = `import { embed } from '../loader.ts';\n\nconst routinesFor = embed('${digits}');\n\n`;
  writeFileSync(target, header + embedding + wrappers(readFileSync(path, 'utf8')));
}
