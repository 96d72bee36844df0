/** Cuts each target's surroundings out of its photograph, decoded and ready to draw at once. */

import { timeout } from "../../api/client";
import { pictureUrl } from "../../features/tasks/requests";
import type { SkeletonEditor } from "../pruning/model/skeletonEditor";
import type { Box } from "../shared/points";
import type { Tile } from "./model/tile";

/** No tile is more than this many times as wide as it is high, or the other way round. */
export const MAX_ASPECT = 1.5;
/** A tile shows less than this many times the target's own width or height. */
const SURROUNDINGS = 1.35;
/** In pixels. It bounds the memory that large photographs take. */
const MAX_SIDE = 900;

export interface Crop {
  bitmap: ImageBitmap;
  /** Its left, top, width and height in the photograph. */
  area: [number, number, number, number];
}

const loading = new WeakMap<SkeletonEditor, Promise<Crop[]>>();
const loaded = new WeakMap<SkeletonEditor, Crop[]>();

export const loadedCrop = ({ task, index }: Tile) => loaded.get(task.work.editor)?.[index];

/** After a failure, the next call tries again. A shape with no photograph has no crop. */
export async function loadCrop({ task, index }: Tile): Promise<Crop | undefined> {
  const { editor, task: view } = task.work;
  if (!view.item.is_photograph) return undefined;
  const crops = loading.get(editor) ?? cropTargets(view.id, editor);
  loading.set(editor, crops);
  try {
    loaded.set(editor, await crops);
  } catch (error) {
    if (loading.get(editor) === crops) loading.delete(editor);
    throw error;
  }
  return (await crops)[index];
}

async function cropTargets(taskId: number, { targets }: SkeletonEditor): Promise<Crop[]> {
  const response = await fetch(pictureUrl(taskId), { signal: timeout() });
  if (!response.ok) throw new Error(`The photograph came with the status ${response.status}.`);
  const photograph = await createImageBitmap(await response.blob());
  try {
    return await Promise.all(
      targets.map(({ geometry }) => cropSurroundings(geometry.box, photograph)),
    );
  } finally {
    photograph.close();
  }
}

async function cropSurroundings(box: Box, photograph: ImageBitmap): Promise<Crop> {
  const [boxWidth, boxHeight] = [box.right - box.left, box.bottom - box.top];
  const span = (from: number, own: number, other: number, limit: number) => {
    const margin = (SURROUNDINGS * Math.max(own, MAX_ASPECT * other) - own) / 2 + 2;
    const start = Math.max(Math.floor(from - margin), 0);
    return [start, Math.min(Math.ceil(from + own + margin), limit) - start];
  };
  const [left, width] = span(box.left, boxWidth, boxHeight, photograph.width);
  const [top, height] = span(box.top, boxHeight, boxWidth, photograph.height);
  const scale = Math.min(MAX_SIDE / Math.max(width, height), 1);
  const bitmap = await createImageBitmap(photograph, left, top, width, height, {
    resizeWidth: Math.ceil(width * scale),
    resizeHeight: Math.ceil(height * scale),
    resizeQuality: "medium",
  });
  return { bitmap, area: [left, top, width, height] };
}
