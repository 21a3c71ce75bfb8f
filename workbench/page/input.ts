// Where the table comes from: the user's disk, a sample, or the command that serves the page.
import type { Served } from '../../src/cli/node/serve.ts';
import type { Typed } from '../call.ts';
import type { Sample } from '../samples.ts';

export interface Input {
  table: File;
  metadata?: File;
  /** The flags that settle how the table is read. */
  reading: Typed;
  sample?: Sample;
}

/** Files that were dropped or chosen together: a table and perhaps its metadata, which is the smaller. */
export function inputOfFiles(files: readonly File[]): Input {
  if (files.length > 2)
    throw new Error(`Open one table, or a table with its metadata, not ${files.length} files.`);
  const weight = ({ name, size }: File) => (/meta(?!phlan)|mapping/i.test(name) ? 0 : size);
  const [table, metadata] = files.toSorted((a, b) => weight(b) - weight(a));
  return { table, metadata, reading: {} };
}

/** The files that `kernelkit explore` was given. The key is in the address that it printed. */
export async function servedInput(key: string): Promise<Input> {
  async function get(path: string) {
    const response = await fetch(`./named/${path}?${new URLSearchParams({ key })}`);
    if (!response.ok) throw new Error(await response.text());
    return response;
  }
  const served: Served = await (await get('list')).json();
  const fileOf = async (role: string, name: string) => new File([await (await get(role)).blob()], name);
  return {
    table: await fileOf('table', served.table),
    metadata: served.metadata === undefined ? undefined : await fileOf('metadata', served.metadata),
    reading: served.reading,
  };
}

/** Hands a file to the browser's downloads. */
export function saveFile(file: File): void {
  const link = Object.assign(document.createElement('a'), {
    href: URL.createObjectURL(file),
    download: file.name,
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
