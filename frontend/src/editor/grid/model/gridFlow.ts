/**
 * Moves a person from one screen of tiles to the next. It loads a screen ahead, renews the leases,
 * and opens the editor on a tile. Only what has been seen on screen is ever confirmed.
 */

import type { Batch, TaskView } from "../../../api/schema";
import type { Outbox } from "../../../saving/outbox";
import type { FlagPlace } from "../../../saving/workStatus";
import type { EditorFlow } from "../../shared/flow/editorFlow";
import { Flow, orTimeout, RENEW_MS } from "../../shared/flow/flow";
import { Stopwatch } from "../../shared/stopwatch";
import type { TaskRules } from "../../shared/taskKind";
import type { GridSource } from "./gridSource";
import { Hand, needsEditor } from "./hand";
import { Screen } from "./screen";
import type { HeldTask, Tile } from "./tile";

/** A batch of photographs fills this many screens, so that each label has a run of tiles. */
const SCREENS_IN_A_BATCH = 4;
const MAX_STEPS_BACK = 5;
/** The server takes no longer list. So many answers are unsent only while it cannot be reached. */
const MAX_WITHOUT = 200;

export type EditorWork = NonNullable<Batch["editor_only"]>;

export class GridFlow extends Flow<GridSource> implements EditorFlow {
  screen = new Screen([]);
  /** The tile that is open in the editor. */
  opened?: Tile;
  /** Whether that target has its turn in the editor, in place of a tile. */
  isEditorsTurn = false;
  /** Called when the person's next work is none for a grid. */
  onEditorWork = (_work?: EditorWork): void => {};
  private capacity = 0;
  private readonly hand: Hand;
  private readonly stopwatch = new Stopwatch();
  /** The screens that were confirmed, and those that the person has gone back from. */
  private past: Tile[][] = [];
  private readonly future: Tile[][] = [];
  private fetching?: Promise<boolean>;
  private isRenewing = false;
  private editorWork?: EditorWork;
  /** Tasks that this page failed to open. The editor offers to skip them. */
  private readonly unopenable: number[] = [];

  constructor(source: GridSource, outbox: Outbox, rules: TaskRules) {
    super(source, outbox);
    this.hand = new Hand(outbox, rules, source.datasetId);
  }

  get canGoBack(): boolean {
    return this.past.length > 0 && (!this.opened || this.isEditorsTurn);
  }

  /** The tiles that will fill the next screen. */
  get upcoming(): Tile[] {
    return this.offScreen.slice(0, this.capacity);
  }

  /** `resize` must have been called. Closing hands back the tasks that were never touched. */
  override open(): () => void {
    const close = super.open();
    return () => {
      close();
      const untouched = this.hand.tasks.filter(({ work }) => work.status === "untouched");
      const ids = untouched.map(({ work }) => work.task.id);
      if (ids.length) this.source.endLeases(ids).catch(() => {});
    };
  }

  async load(): Promise<void> {
    const screen = new Screen([]);
    [this.phase, this.error, this.screen, this.opened] = ["loading", undefined, screen, undefined];
    this.notify();
    try {
      await orTimeout(this.fetching);
      if (!this.hand.waiting.length) {
        await this.fetchWithRetry(async () => (await this.fetch()) || this.editorWork);
      }
      while (this.lacks(this.hand.waiting) && (await this.fetch().catch(() => false)));
    } catch (error) {
      if (this.screen === screen) this.fail(error);
      return;
    }
    // The person may have gone back meanwhile.
    if (this.isClosed || this.screen !== screen) return;
    this.explainLostTasks(this.hand.tasks.map(({ work }) => work.task));
    if (this.showWaiting()) return;
    if (this.editorWork || this.unopenable.length) return this.onEditorWork(this.editorWork);
    this.phase = "empty";
    this.rememberShown([]);
    this.setSuspension(undefined);
  }

  /** Sets how many tiles fit the window. Those that no longer fit come on the next screen. */
  resize(capacity: number): void {
    if (capacity === this.capacity) return;
    this.capacity = capacity;
    if (this.phase !== "working" || this.isEditorsTurn) return;
    const { opened, screen } = this;
    const isNew = screen.tiles.some((tile) => tile.isWaiting);
    const tiles = [...screen.tiles, ...(isNew ? this.upcoming : [])];
    // The editor returns to a screen that has its tile.
    const at = opened ? tiles.indexOf(opened) : -1;
    if (at >= capacity) tiles.splice(capacity - 1, 0, ...tiles.splice(at, 1));
    screen.setTiles(this.fit(tiles));
    this.notify();
    this.loadAhead();
  }

  /** The time at work is shared equally between the targets on screen. */
  recordInput(): void {
    if (this.phase !== "working") return;
    const now = performance.now();
    const tiles = this.opened ? [this.opened] : this.screen.tiles.filter(({ task }) => !task.gone);
    const elapsed = this.stopwatch.input(now);
    for (const { task } of tiles) task.work.stopwatch.add(elapsed / tiles.length);
    if (now - this.renewedAt > RENEW_MS) this.renewLeases();
  }

  pause(): void {
    this.stopwatch.pause();
  }

  /** Confirms the tiles that have been seen and are still in view. The others come again. */
  confirm(isInView: (tile: Tile) => boolean = () => true): void {
    if (this.phase !== "working" || this.opened || this.suspension) return;
    const inView = this.screen.tiles.filter((tile) => !tile.task.gone && isInView(tile));
    const seen = inView.filter((tile) => tile.state === "seen" && !tile.task.leaving);
    const leaving = new Set(inView.map(({ task }) => task).filter((task) => task.leaving));
    // Tiles that have only just appeared would be passed over, and come again at once.
    if (!seen.length && (!leaving.size || inView.some(({ state }) => state === "shown"))) return;
    this.finish(seen, leaving);
  }

  goBack(): void {
    if (!this.canGoBack) return;
    const tiles = (this.past.pop() as Tile[]).filter(({ task }) => !task.gone);
    if (!tiles.length) {
      this.goBack();
      return;
    }
    if (this.phase === "working" && !this.isEditorsTurn) this.future.push(this.screen.tiles);
    this.show(tiles);
  }

  openInEditor(tile: Tile): void {
    if (tile.task.gone) return;
    this.screen.choose(tile);
    this.screen.leave(tile, undefined);
    tile.task.work.editor.showTarget(tile.index);
    this.opened = tile;
    this.notify();
  }

  submit(): void {
    if (this.opened?.task.work.editor.prepareToSubmit()) this.submitUnchecked();
  }

  /** In its turn, this confirms the target that the editor shows. Else it returns to the screen. */
  submitUnchecked(): void {
    const { opened } = this;
    if (!opened || this.suspension) return;
    const { editor } = opened.task.work;
    editor.measurePending();
    editor.cancel();
    const shown = this.hand.waiting.filter(({ target }) => target === editor.target);
    if (this.isEditorsTurn) this.finish(shown, []);
    else this.closeEditor();
  }

  dismiss(): void {
    if (!this.isEditorsTurn) this.submitUnchecked();
  }

  skip(): void {
    this.leave({ kind: "skip" });
  }

  /** A flag on a target is part of its answer, so a draft keeps it until its screen is confirmed. */
  flag(reason: string, place?: FlagPlace): void {
    const tile = this.opened ?? this.screen.current;
    if (tile && place) {
      tile.editor().object({ flag: { reason: reason.trim(), point: place.point ?? null } });
      this.submitUnchecked();
    } else {
      this.leave({ kind: "flag", reason });
    }
  }

  replaceTask(view: TaskView, replacedId = view.id): void {
    const task = this.hand.tasks.find(({ work }) => work.task.id === replacedId);
    if (!task) return;
    this.hand.replace(task, view);
    this.screen.recordChanges();
    this.rememberBegun();
    this.notify();
  }

  protected followOutbox(): void {
    const onScreen = this.screen.tiles.map(({ task }) => task);
    const tasks = [...new Set([...this.hand.tasks, ...onScreen])].filter(({ gone }) => !gone);
    const statuses = tasks.map(({ work }) => work.status);
    const changed = tasks.filter((task) => this.hand.follow(task));
    this.screen.recordChanges();
    const isBegun = tasks.some(({ work }, at) => work.status !== statuses[at]);
    if (isBegun) this.rememberBegun();
    const sent = (this.past.at(-1) ?? []).map(({ task }) => task);
    const blocked = [...tasks, ...sent].map(({ work }) => work.queue.blockage);
    if (blocked.some((why) => why?.kind === "rejected" && why.isAccessSuspended))
      this.checkAccess();
    if (this.opened && changed.includes(this.opened.task))
      this.opened.task.work.editor.showTarget(this.opened.index);
    // An open Flag dialog must stay on its target.
    else if (changed.length && !this.opened) this.screen.current?.editor();
    if (changed.length) this.handleDrops(changed);
    else if (isBegun && this.opened) this.notify();
  }

  protected async renewLeases(): Promise<void> {
    if (this.isRenewing) return;
    [this.isRenewing, this.renewedAt] = [true, performance.now()];
    const { ids } = this.hand;
    try {
      const results = await this.source.renewLeases(ids);
      if (this.isClosed) return;
      const tasks = this.hand.recordRenewals(results, (task) => this.isOnScreen(task));
      this.setSuspension(undefined);
      this.handleDrops(tasks);
    } catch (error) {
      this.handleRenewalError(error);
    } finally {
      this.isRenewing = false;
    }
  }

  private get offScreen(): Tile[] {
    const { tiles } = this.screen;
    return this.hand.waiting.filter((tile) => !tiles.includes(tile) && !needsEditor(tile));
  }

  private isOnScreen(task: HeldTask): boolean {
    return this.screen.tiles.some((tile) => tile.task === task);
  }

  /** A gone tile keeps its place, so that no other moves under the pointer. */
  private handleDrops(tasks: HeldTask[]): void {
    const missed = tasks.filter((t) => t.gone && (t.work.status === "draft" || this.isOnScreen(t)));
    for (const reason of new Set(missed.map(({ gone }) => gone))) {
      const [first, ...others] = missed.filter(({ gone }) => gone === reason);
      const more = others.length ? ` and ${others.length} more` : "";
      this.onTaskDropped(`${first.work.task.item.name}${more}: ${reason}`);
    }
    if (missed.length) this.rememberBegun();
    if (this.phase !== "working") return;
    for (const tile of this.screen.tiles) if (tasks.includes(tile.task)) tile.redraw();
    this.screen.recordChanges();
    if (this.screen.tiles.every(({ task }) => task.gone)) this.showNext();
    else if (this.opened?.task.gone) this.closeEditor();
    else this.notify();
  }

  private leave(leaving: HeldTask["leaving"]): void {
    const tile = this.opened ?? this.screen.current;
    if (!tile) return;
    this.screen.leave(tile, leaving);
    if (this.opened && this.isEditorsTurn) this.finish([], [tile.task]);
    else this.closeEditor();
  }

  private closeEditor(): void {
    this.opened = undefined;
    this.notify();
  }

  private finish(confirmed: Tile[], leaving: Iterable<HeldTask>): void {
    [this.screen, this.opened, this.phase] = [new Screen([]), undefined, "loading"];
    if (confirmed.length) this.past = [...this.past, confirmed].slice(-MAX_STEPS_BACK);
    for (const task of leaving) this.hand.leave(task);
    this.hand.confirm(confirmed, this.future.flat());
    this.showNext();
  }

  private showNext(): void {
    const returnedTo = this.future.pop()?.filter(({ task }) => !task.gone);
    if (returnedTo?.length) this.show(returnedTo);
    else if (returnedTo) this.showNext();
    else if (!this.showWaiting()) this.load();
  }

  /** Returns false if nothing is waiting, or the person must now leave the grid. */
  private showWaiting(): boolean {
    const { waiting } = this.hand;
    if (!waiting.length || this.editorWork === "moved" || this.editorWork === "training")
      return false;
    const tiles = waiting.filter((tile) => !needsEditor(tile)).slice(0, this.capacity);
    // A visit starts in the grid if it can.
    const isEditorsTurn = needsEditor(waiting[0]) && (this.past.length > 0 || !tiles.length);
    this.show(isEditorsTurn ? [waiting[0]] : tiles, isEditorsTurn);
    return true;
  }

  private show(tiles: Tile[], isEditorsTurn = false): void {
    [this.screen, this.opened] = [new Screen(this.fit(tiles)), undefined];
    [this.phase, this.error, this.isEditorsTurn] = ["working", undefined, isEditorsTurn];
    if (isEditorsTurn) this.openInEditor(tiles[0]);
    this.stopwatch.pause();
    this.stopwatch.input(performance.now());
    this.rememberBegun();
    this.setSuspension(undefined);
    this.followOutbox();
    this.loadAhead();
  }

  /** Cuts tiles to a screen. Confirmed ones that are cut off would not come again by themselves. */
  private fit(tiles: Tile[]): Tile[] {
    const revisited = tiles.slice(this.capacity).filter((tile) => !tile.isWaiting);
    if (revisited.length) this.future.push(revisited);
    return tiles.slice(0, this.capacity);
  }

  /** After a reload, a person misses only the tasks that they had begun. */
  private rememberBegun(): void {
    const begun = this.hand.tasks.filter(({ work }) => work.status !== "untouched");
    this.rememberShown(begun.map(({ work }) => work.task));
  }

  /** Whether more is needed to fill a screen. Targets for the editor must not pile up meanwhile. */
  private lacks(waiting: Tile[]): boolean {
    if (this.isClosed || this.editorWork || waiting.length >= 2 * this.capacity) return false;
    return waiting.filter((tile) => !needsEditor(tile)).length < this.capacity;
  }

  private async loadAhead(): Promise<void> {
    const ahead = () => this.hand.waiting.filter((tile) => !this.screen.tiles.includes(tile));
    if (this.fetching) return;
    while (this.lacks(ahead()) && (await this.fetch().catch(() => false))) this.notify();
  }

  /** Returns whether it has brought any task. */
  private fetch(): Promise<boolean> {
    this.fetching ??= this.fetchBatch().finally(() => {
      this.fetching = undefined;
    });
    return this.fetching;
  }

  private async fetchBatch(): Promise<boolean> {
    const { hand, capacity: count } = this;
    const without = [...hand.ids, ...this.outbox.unsentTaskIds, ...this.unopenable];
    if (without.length > MAX_WITHOUT) return false;
    if (!hand.tasks.length) this.renewedAt = performance.now();
    const max_targets = SCREENS_IN_A_BATCH * count;
    const batch = await this.source.nextBatch({ count, max_targets, without });
    if (this.isClosed) return false;
    // The workload does not count the answers that are still on their way.
    if (without.length === hand.ids.length) this.onWorkload(batch.workload);
    this.editorWork = batch.tasks.length ? undefined : (batch.editor_only ?? undefined);
    const tasks: HeldTask[] = [];
    for (const task of batch.tasks) {
      // Preparing a task takes some milliseconds, and a click must not wait for a whole batch.
      if (this.phase === "working") await new Promise((resolve) => setTimeout(resolve));
      try {
        tasks.push(hand.open(task));
      } catch (error) {
        console.error(error);
        this.unopenable.push(task.id);
      }
    }
    if (!this.isClosed) hand.add(tasks);
    return batch.tasks.length > 0;
  }
}
