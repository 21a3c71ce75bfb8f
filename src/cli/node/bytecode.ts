// What the build and the executable must agree on, for V8 to accept the bytecode of a file of the bundle.

/** A CommonJS module's text as a function, whose parameters are those that Node gives a module. */
export const asFunction = (source: string) =>
  `(function (exports, require, module, __filename, __dirname) {${source}\n})`;

export const bytecodePath = (path: string) => `${path}.bytecode`;
