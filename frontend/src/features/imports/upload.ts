/** Sends files in batches. It uses XMLHttpRequest because fetch reports no upload progress. */

import { errorOf, PAGE_HEADERS, SITE, UNREACHABLE } from "../../api/client";
import { ApiError } from "../../api/errors";
import type { Use } from "./attaching/wording";

const [BATCH_FILES, BATCH_BYTES] = [1000, 256 * 2 ** 20];

export interface NamedFile {
  /** Relative to what was chosen or dropped. */
  path: string;
  /** The folder that the path starts from, if one was chosen. */
  folder: string;
  file: File;
}

export type Destination = { datasetId: number; use?: Use } | { uploadId: number };

/** All batches form one upload, so a photograph and its mask are paired even across batches. */
export async function uploadFiles(
  destination: Destination,
  files: NamedFile[],
  onProgress: (share: number) => void,
): Promise<number> {
  const [total, batches] = [sizeOf(files) || 1, batchesOf(files)];
  let [sent, uploadId] = [0, "uploadId" in destination ? destination.uploadId : 0];
  for (const batch of batches) {
    const form = new FormData();
    form.append("preview", "true");
    if ("use" in destination && destination.use) form.append("as", destination.use);
    form.append("folder", batch[0].folder);
    form.append("more", String(batch !== batches.at(-1)));
    for (const { path, file } of batch) form.append("files", file, path);
    const report = (share: number) => onProgress((sent + share * sizeOf(batch)) / total);
    const route =
      "datasetId" in destination && !uploadId
        ? `datasets/${destination.datasetId}/uploads`
        : `uploads/${uploadId}/files`;
    uploadId = (await sendForm(`${SITE}/api/v1/${route}`, form, report)).id;
    sent += sizeOf(batch);
  }
  return uploadId;
}

export function sizeOf(files: { file: File }[]): number {
  return files.reduce((sum, { file }) => sum + file.size, 0);
}

function batchesOf(files: NamedFile[]): NamedFile[][] {
  const batches: NamedFile[][] = [];
  let bytes = 0;
  for (const named of files) {
    bytes += named.file.size;
    const last = batches.at(-1);
    if (bytes > BATCH_BYTES || last?.length === BATCH_FILES || last?.[0].folder !== named.folder) {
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
