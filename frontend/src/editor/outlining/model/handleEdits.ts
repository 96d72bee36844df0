/** The edits of the active target's handles, which the pointer and the keys share. */

import type { ShapePoint } from "../../shared/points";
import type { Outliner } from "./outliner";
import {
  type Handle,
  halfwayAfter,
  handlesOf,
  polygonOf,
  positionOf,
  regionOf,
  withDeleted,
  withInserted,
  withMoved,
} from "./polygon";
import type { Target } from "./scene";

export function movedTarget(outliner: Outliner, handle: Handle, to: ShapePoint): Target {
  const polygon = withMoved(outliner.polygon, handle, to);
  return outliner.reshaped(regionOf(outliner.size, polygon), polygon);
}

export function nudgeHandle(outliner: Outliner, dx: number, dy: number): void {
  const { handle } = outliner;
  if (!handle) return;
  const { x, y } = positionOf(outliner.polygon, handle);
  const target = movedTarget(outliner, handle, { x: x + dx, y: y + dy } as ShapePoint);
  outliner.put(target, `${target.key} ${handle.ring} ${handle.index}`);
  if (target.region.area) outliner.set({ handle });
}

export function deleteHandle(outliner: Outliner, handle: Handle): void {
  const polygon = withDeleted(outliner.polygon, handle);
  outliner.put(outliner.reshaped(regionOf(outliner.size, polygon), polygon));
}

/** Returns false if the boundary is further than `reach` from the point. */
export function insertHandle(outliner: Outliner, point: ShapePoint, reach: number): boolean {
  const inserted = withInserted(outliner.polygon, point, reach);
  if (inserted) outliner.setHandles(inserted.polygon, inserted.handle);
  return inserted !== undefined;
}

export function insertAfterHandle(outliner: Outliner): void {
  if (outliner.handle) insertHandle(outliner, halfwayAfter(outliner.polygon, outliner.handle), 1);
}

export function chooseNextHandle(outliner: Outliner, direction: -1 | 1): void {
  const [handles, chosen] = [handlesOf(outliner.polygon), outliner.handle];
  const place = handles.findIndex((h) => h.ring === chosen?.ring && h.index === chosen.index);
  outliner.set({ handle: handles.at(chosen ? (place + direction) % handles.length : 0) });
}

export function spreadHandles(outliner: Outliner, handleCount: number): void {
  outliner.set({ handleCount });
  if (outliner.active) outliner.setHandles(polygonOf(outliner.active.region, handleCount));
}
