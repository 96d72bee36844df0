/** Chooses the path from an anchor to each place at which the pointer rests. */

import { distance, type ShapePoint } from "../../shared/points";
import { pixelAt, pointsBetween, squareAround } from "./pixels";
import type { RidgeMap } from "./ridgeMap";
import { type Progress, Search } from "./search";
import { FOR_CLEAR_STRANDS, FOR_FAINT_STRANDS } from "./stepCosts";

// Strengths of the ridge map:
const UNCLEAR = 60;
const BLANK = 10; // even noise seldom stays under it
// In pixels:
const NEAR = 80; // on a longer way, noise offers more shortcuts than there are faint strands
const JUNCTION_GAPS = 8; // the map is blank where a faint strand meets a clear one
const STEPS_BETWEEN_TILES = 16;

export interface FoundPath {
  /** From the anchor. It stops short of the goal while the search has not come so far. */
  pixels: ShapePoint[];
  progress: Progress;
}

export class PathFinder {
  private readonly clear: Search;
  private faint?: Search;

  constructor(
    private readonly map: RidgeMap,
    private readonly anchor: ShapePoint,
  ) {
    this.clear = new Search(map, FOR_CLEAR_STRANDS, anchor);
  }

  /**
   * It keeps to clear strands. It takes a faint one to a goal that is very near, or to a near one
   * that clear strands do not reach, unless that would be a shortcut over a blank.
   */
  pathTo(goal: ShapePoint, deadline: number): FoundPath {
    const { map, anchor } = this;
    const found = this.found(this.clear, goal, deadline);
    if (found.progress !== "done" || distance(anchor, goal) > NEAR) return found;
    const isClear = found.pixels.every(({ x, y }) => map.strength(x, y) >= UNCLEAR);
    if (isClear && distance(anchor, goal) > NEAR / 2) return found;
    this.faint ??= new Search(map, FOR_FAINT_STRANDS, anchor);
    const direct = this.found(this.faint, goal, deadline);
    const blanks = ({ pixels }: FoundPath) =>
      pixels.filter(({ x, y }) => map.strength(x, y) < BLANK).length;
    const isShortcut = direct.progress === "done" && blanks(direct) > blanks(found) + JUNCTION_GAPS;
    return isShortcut ? found : direct;
  }

  private found(search: Search, goal: ShapePoint, deadline: number): FoundPath {
    const progress = search.advance(goal, deadline);
    const line = pointsBetween(this.anchor, goal).map(pixelAt);
    const reached = line.findLast(({ x, y }) => search.isSettled(x, y));
    const pixels = reached ? search.pathTo(reached) : [this.anchor];
    // On a very large picture, the path's first tiles may have made room for others.
    const isLoaded = pixels.every(
      (pixel, at) =>
        at % STEPS_BETWEEN_TILES || this.map.loads(squareAround(pixel, STEPS_BETWEEN_TILES)),
    );
    return { pixels, progress: isLoaded ? progress : "loading" };
  }
}
