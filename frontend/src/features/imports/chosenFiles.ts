/** Lists the files that were dropped or chosen, with their paths. */

import type { NamedFile } from "./upload";

export interface ChosenFile extends NamedFile {
  /** The name of the folder or file that was chosen. */
  origin: string;
}

/** If a single folder was chosen, paths are relative to it, as they are on the command line. */
function withRelativePaths(files: { path: string; file: File }[]): ChosenFile[] {
  const origins = files.map(({ path }) => path.split("/")[0]);
  const isOneFolder = files.every(({ path }) => path.startsWith(`${origins[0]}/`));
  return files.map(({ path, file }, index) => ({
    file,
    origin: origins[index],
    folder: isOneFolder ? origins[0] : "",
    path: isOneFolder ? path.slice(origins[0].length + 1) : path,
  }));
}

export function chosenFiles(list: FileList | null): ChosenFile[] {
  const files = [...(list ?? [])];
  return withRelativePaths(
    files.map((file) => ({ path: file.webkitRelativePath || file.name, file })),
  );
}

export async function droppedFiles(transfer: DataTransfer): Promise<ChosenFile[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return chosenFiles(transfer.files);
  const files = [];
  for (const entry of entries) {
    if (entry.isFile) {
      const file = await new Promise<File>((resolve, reject) =>
        (entry as FileSystemFileEntry).file(resolve, reject),
      );
      files.push({ path: entry.fullPath.slice(1), file });
      continue;
    }
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    // A reader gives a folder's entries a hundred at a time.
    const read = () => new Promise<FileSystemEntry[]>(reader.readEntries.bind(reader));
    for (let batch = await read(); batch.length; batch = await read()) entries.push(...batch);
  }
  return withRelativePaths(files);
}
