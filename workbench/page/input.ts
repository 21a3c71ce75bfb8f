// Where the files come from: the command that serves the page. And where they go: the browser's downloads.
import type { Served } from '../../src/cli/node/serve.ts';

export const SERVER_GONE =
  'The server has stopped. Run kernelkit explore again, and open the address that it prints.';

/** The files that `kernelkit explore` was given, with their roles. The key is in the address that it printed. */
export async function servedFiles(key: string): Promise<Served & { opened: File[] }> {
  const gone = () => Promise.reject(new Error(SERVER_GONE));
  async function get(path: string) {
    const response = await fetch(`./named/${path}?${new URLSearchParams({ key })}`).catch(gone);
    if (!response.ok) throw new Error(await response.text());
    return response.blob().catch(gone);
  }
  const served: Served = JSON.parse(await (await get('list')).text());
  const opened = Object.entries(served.files).map(async ([role, name]) => new File([await get(role)], name));
  return { ...served, opened: await Promise.all(opened) };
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
