/** Sends files in batches. It uses XMLHttpRequest because fetch reports no upload progress. */

import { errorOf, PAGE_HEADERS, SITE, UNREACHABLE } from "./client";
import { ApiError } from "./errors";

const [BATCH_FILES, BATCH_BYTES] = [1000, 256 * 2 ** 20];

export interface NamedFile {
  /** Relative to what was chosen or dropped. */
  path: string;
  file: File;
}

/** The batches make one upload, so that a photograph finds its mask in any of them. */
export async function uploadFiles(
  datasetId: number,
  files: NamedFile[],
  options: Record<string, string>,
  onProgress: (share: number) => void,
): Promise<void> {
  const [total, batches] = [sizeOf(files) || 1, batchesOf(files)];
  let [sent, route] = [0, `datasets/${datasetId}/uploads`];
  for (const batch of batches) {
    const form = new FormData();
    for (const [name, value] of Object.entries(options)) form.append(name, value);
    form.append("more", String(batch !== batches.at(-1)));
    for (const { path, file } of batch) form.append("files", file, path);
    const report = (share: number) => onProgress((sent + share * sizeOf(batch)) / total);
    route = `uploads/${(await sendForm(`${SITE}/api/v1/${route}`, form, report)).id}/files`;
    sent += sizeOf(batch);
  }
}

export function sizeOf(files: NamedFile[]): number {
  return files.reduce((sum, { file }) => sum + file.size, 0);
}

function batchesOf(files: NamedFile[]): NamedFile[][] {
  const batches: NamedFile[][] = [];
  let bytes = Infinity;
  for (const named of files) {
    bytes += named.file.size;
    if (bytes > BATCH_BYTES || batches[batches.length - 1].length === BATCH_FILES) {
      batches.push([]);
      bytes = named.file.size;
    }
    batches[batches.length - 1].push(named);
  }
  return batches;
}

export function sendForm(url: string, form: FormData, onProgress: (share: number) => void) {
  return new Promise<{ id: number }>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    for (const [name, value] of Object.entries(PAGE_HEADERS)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new ApiError(0, UNREACHABLE));
    request.onload = () =>
      request.status === 202
        ? resolve(request.response)
        : reject(errorOf(request.status, request.response));
    request.send(form);
  });
}
