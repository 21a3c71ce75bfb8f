import { getSystemErrorMap } from 'node:util';
import { badFile } from '../limits.ts';

/** An error of the operating system as a sentence that names the file. Any other error is given back. */
export function fileError(error: unknown, verb: 'read' | 'write', name: string): unknown {
  const { errno, code, syscall } = error as NodeJS.ErrnoException;
  if (errno === undefined || syscall === undefined) return error;
  const cause = code === 'EISDIR' ? 'it is a folder' : (getSystemErrorMap().get(errno)?.[1] ?? code);
  return badFile(`Cannot ${verb} ${name}: ${cause}.`);
}
