/** The tiles that are on screen together: which one the keys act on, and undo across all of them. */

import { Observable } from "../../../observable";
import { isClosed } from "../../../saving/workStatus";
import type { Edit } from "../../pruning/model/edits";
import type { Objection } from "../../pruning/model/objection";
import type { TargetHistory } from "../../pruning/model/targetHistory";
import type { ShapePoint } from "../../shared/points";
import type { HeldTask, Tile } from "./tile";

/** All that a person can change of a tile. */
interface TileState {
  target: TargetHistory;
  /** An index into the target's states. */
  index: number;
  objection?: Objection;
  leaving?: HeldTask["leaving"];
}

/** One step to undo. A skip changes every tile of its item. */
type Change = { tile: Tile; before: TileState; after: TileState }[];

function stateOf({ target, task }: Tile): TileState {
  return { target, index: target.index, objection: target.objection, leaving: task.leaving };
}

const isSame = (a: TileState, b: TileState) =>
  a.index === b.index && a.objection === b.objection && a.leaving === b.leaving;

export class Screen extends Observable {
  tiles: Tile[] = [];
  /** The tile under the pointer, or the one that the arrow keys have chosen. */
  current?: Tile;
  /** The end of the current tile that the keyboard has chosen. */
  chosenEnd?: number;
  private done: Change[] = [];
  private undone: Change[] = [];
  private known = new Map<Tile, TileState>();
  private isRestoring = false;

  constructor(tiles: Tile[]) {
    super();
    this.setTiles(tiles);
  }

  get canUndo(): boolean {
    return this.done.length > 0;
  }

  get canRedo(): boolean {
    return this.undone.length > 0;
  }

  setTiles(tiles: Tile[]): void {
    this.tiles = tiles;
    if (this.current && !tiles.includes(this.current)) this.current = undefined;
    this.recordChanges();
    this.notify();
  }

  choose(tile: Tile | undefined): void {
    if (tile === this.current) return;
    this.current?.point(undefined);
    [this.current, this.chosenEnd] = [tile, undefined];
    this.notify();
  }

  /** Chooses the tile `by` places on. The first move chooses the first tile. */
  move(by: number): void {
    const { tiles, current } = this;
    this.choose(current ? (tiles[tiles.indexOf(current) + by] ?? current) : tiles[0]);
  }

  /** Chooses the current tile's next end, clockwise (1) or back. */
  chooseEnd(direction: -1 | 1): void {
    const tile = this.current;
    if (!tile?.isEditable) return;
    const { ends } = tile;
    const at = ends.indexOf(this.chosenEnd ?? -1);
    this.chosenEnd = ends.at(at < 0 && direction < 0 ? -1 : (at + direction) % ends.length);
    if (this.chosenEnd !== undefined) tile.point(tile.toggleOf(this.chosenEnd));
    this.notify();
  }

  toggleEnd(tip: number | undefined): void {
    if (this.current && tip !== undefined) this.edit(this.current, this.current.toggleOf(tip));
  }

  edit(tile: Tile, edit: Edit, at?: ShapePoint): void {
    if (tile.isEditable) tile.apply(edit, at);
  }

  chooseLevel(tile: Tile, rung: number): void {
    const { add, remove } = tile.editTo(rung);
    if (!tile.isEditable || !(add.length || remove.length)) return;
    const editor = tile.editor();
    editor.slideTo(rung);
    editor.endSlide();
  }

  toggleUnusable(tile: Tile): void {
    if (tile.isEditable) tile.editor().toggleUnusable();
  }

  toggleSkip(tile: Tile): void {
    this.leave(tile, tile.task.leaving ? undefined : { kind: "skip" });
  }

  /** Marks the tile's whole item as skipped or flagged. An answered task can be neither. */
  leave({ task }: Tile, leaving: HeldTask["leaving"]): void {
    if (task.gone || isClosed(task.work.task)) return;
    task.leaving = leaving;
    this.recordChanges();
  }

  undo(): void {
    this.restore(this.done, this.undone, "before");
  }

  redo(): void {
    this.restore(this.undone, this.done, "after");
  }

  /** Makes a step to undo of whatever has changed, in a tile, a dialog or the editor. */
  recordChanges(): void {
    if (this.isRestoring) return;
    const [earlier, change] = [this.known, [] as Change];
    const tiles = this.tiles.filter(({ task }) => !task.gone);
    this.known = new Map(tiles.map((tile) => [tile, stateOf(tile)]));
    let isChanged = earlier.size !== this.known.size;
    for (const [tile, after] of this.known) {
      const before = earlier.get(tile);
      if (before?.target !== after.target) {
        // What was done before a reload is one step, back to the suggestion.
        const suggested = { ...after, index: 0, objection: undefined };
        if (!isSame(suggested, after)) this.done.push([{ tile, before: suggested, after }]);
      } else if (isSame(before, after)) {
        continue;
      } else {
        change.push({ tile, before, after });
      }
      isChanged = true;
      tile.refresh();
    }
    if (!isChanged) return;
    if (change.length) [this.done, this.undone] = [[...this.done, change], []];
    // Nothing that is off screen may be changed.
    const onScreen = (changes: Change[]) =>
      changes
        .map((parts) => parts.filter((p) => this.known.get(p.tile)?.target === p.after.target))
        .filter((parts) => parts.length);
    [this.done, this.undone] = [onScreen(this.done), onScreen(this.undone)];
    this.notify();
  }

  private restore(from: Change[], to: Change[], side: "before" | "after"): void {
    const change = from.pop();
    if (!change) return;
    to.push(change);
    this.isRestoring = true;
    for (const { tile, [side]: state } of change) {
      tile.task.leaving = state.leaving;
      if (state.target.states[state.index]) tile.editor().revisit(state.index, state.objection);
    }
    this.isRestoring = false;
    for (const tile of this.known.keys()) {
      this.known.set(tile, stateOf(tile));
      if (tile.task === change[0].tile.task) tile.refresh();
    }
    this.choose(change[0].tile);
    this.notify();
  }
}
