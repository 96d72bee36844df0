/** Generated sequences in the grid, as `sequences.test.ts` has for the editor. */

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { VersionedAnswer } from "../api/schema";
import { FakePage } from "../editor/grid/model/fakePage";
import type { Tile } from "../editor/grid/model/tile";
import { FakeServer, memoryStorage } from "./fakes";
import type { PendingWrite } from "./pendingStore";
import { FAILURES, pickerOf } from "./simulating";

const [SEQUENCES, STEPS] = [15, 60];
const LABELS = [["a", "b", "a"], ["b"], ["a", "c"], ["c", "b", "a"], ["a"], ["b"]];

const nameOf = ({ task, index }: Tile) => `${task.work.task.id}.${index}`;
const tipsOf = ({ target }: Tile) => target.skeleton.tips.join();
const entriesOf = (id: number, answer?: VersionedAnswer | null) =>
  answer?.targets?.map(({ tips }, index) => [`${id}.${index}`, `${tips}`]) ?? [];

class Simulation {
  readonly server = new FakeServer(LABELS.length, (id) =>
    LABELS[id - 1].map((label) => ({ label, needs_editor: label === "c" })),
  );
  readonly storage = memoryStorage();
  readonly log: string[] = [];
  readonly faults: string[] = [];
  /** For each target, the skeletons that the person has looked at and confirmed, in order. */
  readonly approved = new Map<string, string[]>();
  private pages: FakePage[] = [];
  private readonly arrived = new Set<string>();
  private discarding?: number;
  private readonly pick: ReturnType<typeof pickerOf>;

  constructor(
    seed: number,
    private readonly mostTabs: number,
  ) {
    this.pick = pickerOf(seed);
    const { removeItem } = this.storage;
    this.storage.removeItem = (key) => {
      const stored = this.storage.getItem(key);
      removeItem(key);
      if (stored) this.checkRemoval(JSON.parse(stored));
    };
    this.server.onWrite = (id, { kind, answer }) => {
      this.arrived.add(`${kind} ${entriesOf(id, answer)}`);
      for (const [name, tips] of kind === "submission" ? entriesOf(id, answer) : []) {
        if (!this.approved.get(name)?.includes(tips)) this.faults.push(`${name}: sent unseen`);
      }
    };
    this.openPage();
  }

  async step(): Promise<void> {
    const page = this.pick(this.pages);
    const steps = this.stepsIn(page);
    const name = this.pick(["edit", "edit", "confirm", "recover", ...Object.keys(steps)]);
    this.log.push(`${this.pages.indexOf(page)} ${name} ${page.tiles.map(nameOf)}`);
    await steps[name]();
    this.discarding = undefined;
    await vi.advanceTimersByTimeAsync(this.pick([0, 10, 700]));
    if (this.mostTabs === 1 && page.outbox.blockedBy("conflict").length)
      this.faults.push("a conflict with itself");
  }

  /** The connection is back, and the person keeps their own work and finishes it. */
  async end(): Promise<void> {
    this.server.failure = undefined;
    this.openPage();
    for (let round = 0; round < 16; round++) {
      for (const page of this.pages) {
        page.hasPicture = () => true;
        page.draw();
      }
      await vi.advanceTimersByTimeAsync(round < 3 ? 150_000 : 9000);
      for (const page of this.pages) {
        this.stepsIn(page).keep();
        this.stepsIn(page).confirm();
      }
    }
    await vi.advanceTimersByTimeAsync(9000);
  }

  private openPage(): void {
    if (this.pages.length === this.mostTabs) (this.pages.shift() as FakePage).isClosed = true;
    const page = new FakePage(this.server, this.storage, this.pick([2, 3, 5]));
    page.hasPicture = () => this.pick([true, true, true, false]);
    page.flow.open();
    this.pages.push(page);
  }

  private approve(name: string, tips: string): void {
    this.approved.set(name, [...(this.approved.get(name) ?? []), tips]);
  }

  private stepsIn(page: FakePage): Record<string, () => unknown> {
    const [{ server }, { flow, outbox, tiles }] = [this, page];
    const [conflict] = outbox.blockedBy("conflict");
    // A dialog is in the way of the tiles.
    const onTile = (act: (tile: Tile) => void) => () => {
      if (!tiles.length || conflict || flow.suspension) return;
      flow.recordInput();
      act(flow.opened ?? this.pick(tiles));
    };
    return {
      edit: onTile((tile) =>
        flow.opened ? tile.editor().stepLadder(1) : page.toggle(tile, this.pick([0, 1, 2])),
      ),
      undo: onTile((tile) => (flow.opened ? tile.editor().undo() : flow.screen.undo())),
      confirm: onTile(() => {
        const isSeen = (tile: Tile) => (flow.opened ? flow.isEditorsTurn : tile.state === "seen");
        for (const tile of tiles.filter(isSeen)) this.approve(nameOf(tile), tipsOf(tile));
        if (flow.opened) flow.submit();
        else flow.confirm();
      }),
      open: onTile((tile) => flow.openInEditor(tile)),
      back: () => conflict || flow.goBack(),
      resize: () => flow.resize(this.pick([2, 3, 5])),
      picturesLoad: () => page.draw(),
      reload: () => {
        outbox.setPageHidden(true);
        page.isClosed = true;
        this.pages = this.pages.filter((other) => other !== page);
        this.openPage();
      },
      newTab: () => this.openPage(),
      fail: () =>
        Object.assign(server, {
          failure: this.pick(FAILURES),
          failing: this.pick([/./, /draft/, /sub/]),
        }),
      recover: () => Object.assign(server, { failure: undefined }),
      arriveLate: () =>
        Promise.resolve()
          .then(server.hung.shift())
          .catch(() => {}),
      wait: () => vi.advanceTimersByTimeAsync(this.pick([4500, 20_000])),
      keep: () => {
        for (const queue of outbox.blockedBy("rejected")) queue.retry();
        if (flow.phase === "failed") flow.load();
        if (!conflict) return;
        // The dialog shows all of the answer.
        const { taskId, write } = conflict.writes[0];
        for (const [name, tips] of entriesOf(taskId, "answer" in write ? write.answer : null))
          this.approve(name, tips);
        conflict.keepMine();
      },
      acceptTheirs: () => {
        this.discarding = conflict?.writes[0].taskId;
        conflict?.discard();
      },
    };
  }

  /** A write leaves the device only if the server has it, or a later one has replaced it. */
  private checkRemoval({ taskId, write, unanswered }: PendingWrite): void {
    if (!("answer" in write) || taskId === this.discarding) return;
    const stored = Array.from(
      { length: this.storage.length },
      (_, at): PendingWrite =>
        JSON.parse(this.storage.getItem(this.storage.key(at) as string) as string),
    );
    const isReplaced = (later: PendingWrite) =>
      later.taskId === taskId && later.unanswered.includes(unanswered.at(-1) as string);
    if (write.kind === "draft" && stored.some(isReplaced)) return;
    const entries = entriesOf(taskId, write.answer);
    if (![write.kind, "submission"].some((kind) => this.arrived.has(`${kind} ${entries}`)))
      this.faults.push(`${taskId}: a ${write.kind} is on neither server nor device`);
  }
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.clearAllTimers());

test.each([1, 3])(
  "with up to %i tabs, no work is lost, and nothing is submitted unseen",
  { timeout: 120_000 },
  async (mostTabs) => {
    for (let seed = 1; seed <= SEQUENCES; seed++) {
      const simulation = new Simulation(seed, mostTabs);
      for (let step = 0; step < STEPS && !simulation.faults.length; step++) await simulation.step();
      const log = `Seed ${seed}: ${simulation.log.join("; ")}`;
      await simulation.end();
      const { faults, storage, server, approved } = simulation;
      const unfinished = server.tasks.filter(({ state }) => state !== "submitted");
      expect([faults, storage.length, unfinished.length], log).toEqual([[], 0, 0]);
      if (mostTabs === 1) {
        const standing = server.tasks.flatMap(({ id, standing }) => entriesOf(id, standing));
        expect(standing, log).toEqual(standing.map(([name]) => [name, approved.get(name)?.at(-1)]));
      }
      vi.clearAllTimers();
    }
  },
);
