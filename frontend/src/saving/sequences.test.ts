/** Generated sequences of edits, answers, reloads, tabs and failures, and what must hold in all. */

import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { VersionedAnswer } from "../api/schema";
import type { SkeletonEditor } from "../editor/pruning/model/skeletonEditor";
import { TaskFlow } from "../editor/shared/flow/taskFlow";
import { FakeServer, fakeRulesOf, memoryStorage } from "./fakes";
import { Outbox } from "./outbox";
import type { PendingWrite } from "./pendingStore";
import { FAILURES, pickerOf, whileOpen } from "./simulating";
import { statusOf } from "./workStatus";

const [SEQUENCES, STEPS] = [60, 60];

const tipsOf = (answer?: VersionedAnswer | null) => answer?.targets?.[0].tips.join();

/** One browser tab. Once it is closed, nothing of it reaches the server or the device. */
class Tab {
  readonly outbox: Outbox;
  flow!: TaskFlow;
  isClosed = false;
  private readonly server: FakeServer;
  private leave = () => {};

  constructor(server: FakeServer, storage: Storage) {
    this.server = whileOpen(this, server);
    this.outbox = new Outbox(this.server, whileOpen(this, storage), "mine:");
    this.outbox.sendNow();
    this.goTo();
  }

  get tips(): string | undefined {
    return tipsOf(this.flow.work?.editor.answer());
  }

  /** The next task, or an earlier answer. */
  goTo(taskId?: number): void {
    this.leave();
    const correcting = taskId ? { taskId, onCorrected: () => this.goTo() } : undefined;
    this.flow = new TaskFlow(this.server, this.outbox, fakeRulesOf, correcting);
    this.leave = this.flow.open();
  }
}

class Simulation {
  readonly server = new FakeServer(4);
  readonly storage = memoryStorage();
  readonly log: string[] = [];
  readonly faults: string[] = [];
  tabs: Tab[];
  /** For each task, what the person has submitted, in order. */
  readonly submitted = this.server.tasks.map((): (string | undefined)[] => []);
  /** The answers that the person has been shown as the ones that count. */
  private readonly seen = new Set<string>();
  private readonly arrived = new Set<string>();
  /** Which stored writes the person is discarding in the present step. */
  private isDiscarding = (_pending: PendingWrite) => false;
  private readonly pick: ReturnType<typeof pickerOf>;

  constructor(
    seed: number,
    private readonly mostTabs: number,
  ) {
    this.pick = pickerOf(seed);
    const { removeItem } = this.storage;
    this.storage.removeItem = (key) => {
      const stored = this.storage.getItem(key);
      if (stored) this.checkRemoval(JSON.parse(stored));
      removeItem(key);
    };
    this.server.onWrite = (id, { kind, answer }, replaced) => {
      this.arrived.add(`${kind} ${id} ${tipsOf(answer)}`);
      if (kind === "draft") return;
      if (!this.submitted[id - 1].includes(tipsOf(answer)))
        this.faults.push(`${id}: not submitted`);
      const isKnown =
        tipsOf(replaced) === tipsOf(answer) || this.seen.has(`${id} ${tipsOf(replaced)}`);
      if (replaced && !isKnown) this.faults.push(`${id}: an answer was replaced unseen`);
    };
    this.tabs = [new Tab(this.server, this.storage)];
  }

  async step(): Promise<void> {
    const tab = this.pick(this.tabs);
    const steps = this.stepsIn(tab);
    const name = this.pick(["edit", "edit", "edit", "wait", "recover", ...Object.keys(steps)]);
    this.log.push(`${this.tabs.indexOf(tab)} ${name} ${tab.flow.work?.task.id ?? ""}`);
    await steps[name]();
    this.isDiscarding = () => false;
    await vi.advanceTimersByTimeAsync(this.pick([0, 10, 700]));
    for (const openTab of this.tabs) this.checkScreen(openTab);
  }

  /** The connection is back, and the person keeps whatever they are asked about. */
  async end(): Promise<void> {
    this.server.failure = undefined;
    this.tabs.push(new Tab(this.server, this.storage));
    for (let round = 0; round < 8; round++) {
      await vi.advanceTimersByTimeAsync(150_000);
      for (const tab of this.tabs) this.stepsIn(tab).keep();
    }
  }

  private stepsIn(tab: Tab): Record<string, () => unknown> {
    const { server, storage } = this;
    const { work } = tab.flow;
    const [conflict] = tab.outbox.blockedBy("conflict");
    const [id, tips, editor] = [work?.task.id ?? 0, tab.tips, work?.editor as SkeletonEditor];
    // A dialog is in the way of the editor.
    const inEditor = (act: () => void) => () => {
      if (!work || conflict) return;
      this.isDiscarding = ({ taskId, write }) =>
        taskId === id && write.kind === "draft" && tipsOf(write.answer) === tips;
      tab.flow.recordInput();
      act();
    };
    const close = () => {
      tab.isClosed = true;
      this.tabs = this.tabs.filter((other) => other !== tab);
    };
    return {
      edit: inEditor(() => editor.stepLadder(this.pick([-1, 1, 1] as const))),
      undo: inEditor(() => editor.undo()),
      submit: inEditor(() => {
        this.submitted[id - 1].push(tips);
        tab.flow.submit();
      }),
      discardCorrection: inEditor(() => work?.task.state === "submitted" && tab.flow.skip()),
      correct: () => tab.goTo(this.pick(server.tasks.filter(({ standing }) => standing))?.id),
      back: () => tab.goTo(),
      reload: () => {
        tab.outbox.setPageHidden(true);
        close();
        this.tabs.push(new Tab(server, storage));
      },
      newTab: () => {
        if (this.tabs.length === this.mostTabs) close();
        this.tabs.push(new Tab(server, storage));
      },
      fail: () =>
        Object.assign(server, {
          failure: this.pick(FAILURES),
          failing: this.pick([/./, /draft/, /sub|adv/]),
        }),
      recover: () => Object.assign(server, { failure: undefined }),
      arriveLate: () =>
        Promise.resolve()
          .then(server.hung.shift())
          .catch(() => {}),
      wait: () => vi.advanceTimersByTimeAsync(this.pick([4500, 20_000])),
      keep: () => {
        for (const queue of tab.outbox.blockedBy("rejected")) queue.retry();
        if (!conflict) return;
        const [{ taskId, write }, { standing }] = [conflict.writes[0], conflict.blockage.theirs];
        this.seen.add(`${taskId} ${tipsOf(standing)}`);
        if (standing && "answer" in write) this.submitted[taskId - 1].push(tipsOf(write.answer));
        conflict.keepMine();
      },
      acceptTheirs: () => {
        const taskId = conflict?.writes[0].taskId;
        this.isDiscarding = (pending) => pending.taskId === taskId;
        conflict?.discard();
      },
    };
  }

  private checkRemoval(pending: PendingWrite): void {
    const { taskId, write } = pending;
    if (!("answer" in write) || this.isDiscarding(pending)) return;
    const kinds = [write.kind, "submission"];
    if (!kinds.some((kind) => this.arrived.has(`${kind} ${taskId} ${tipsOf(write.answer)}`))) {
      this.faults.push(`${taskId}: a ${write.kind} is on neither server nor device`);
    }
  }

  private checkScreen({ flow: { work }, outbox, tips }: Tab): void {
    const isAlone = this.mostTabs === 1;
    if (isAlone && outbox.blockedBy("conflict").length) this.faults.push("a conflict with itself");
    if (!work) return;
    const task = this.server.task(work.task.id);
    const known = work.queue.state.standing;
    this.seen.add(`${task.id} ${tipsOf(known)}`);
    if (work.status === "answer" && !this.submitted[task.id - 1].includes(tips)) {
      this.faults.push(`${task.id}: a draft is shown as the answer`);
    }
    if (!isAlone || outbox.saveState !== "saved") return;
    const kept = tipsOf(task.saved) ?? task.targets[0].suggested.join();
    if (kept !== tips || statusOf(task) !== work.status) {
      this.faults.push(`${task.id}: "Saved" beside what the server does not have`);
    }
  }
}

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.clearAllTimers());

test.each([1, 3])(
  "with up to %i tabs, no work is lost, misfiled or mislabelled",
  { timeout: 120_000 },
  async (mostTabs) => {
    for (let seed = 1; seed <= SEQUENCES; seed++) {
      const simulation = new Simulation(seed, mostTabs);
      for (let step = 0; step < STEPS && !simulation.faults.length; step++) await simulation.step();
      const log = `Seed ${seed}: ${simulation.log.join("; ")}`;
      await simulation.end();
      expect([simulation.faults, simulation.storage.length], log).toEqual([[], 0]);
      if (mostTabs === 1) {
        const standing = simulation.server.tasks.map((task) => tipsOf(task.standing));
        expect(standing, log).toEqual(simulation.submitted.map((answers) => answers.at(-1)));
      }
      vi.clearAllTimers();
    }
  },
);
