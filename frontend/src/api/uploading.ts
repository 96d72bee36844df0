/** Sends files in batches. It uses XMLHttpRequest because fetch reports no upload progress. */

import { errorOf, PAGE_HEADERS, SITE, UNREACHABLE } from "./client";
import { ApiError } from "./errors";

const [BATCH_FILES, BATCH_BYTES] = [1000, 256 * 2 ** 20];

export interface NamedFile {
  /** Relative to what was chosen or dropped. */
  path: string;
  file: File;
}

export async function uploadFiles(
  datasetId: number,
  files: NamedFile[],
  zipEncoding: string,
  onProgress: (share: number) => void,
): Promise<void> {
  const total = sizeOf(files) || 1;
  let sent = 0;
  for (const batch of batchesOf(files)) {
    const form = new FormData();
    form.append("zip_encoding", zipEncoding);
    for (const { path, file } of batch) form.append("files", file, path);
    const url = `${SITE}/api/v1/datasets/${datasetId}/uploads`;
    await sendForm(url, form, (share) => onProgress((sent + share * sizeOf(batch)) / total));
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

function sendForm(url: string, form: FormData, onProgress: (share: number) => void) {
  return new Promise<void>((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    for (const [name, value] of Object.entries(PAGE_HEADERS)) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onerror = () => reject(new ApiError(0, UNREACHABLE));
    request.onload = () =>
      request.status === 202 ? resolve() : reject(errorOf(request.status, request.response));
    request.send(form);
  });
}
