import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../../../api/errors";
import type { Outlining } from "../../../api/schema";
import { FakeServer, fakeRulesOf, memoryStorage } from "../../../saving/fakes";
import { LastShown } from "../../../saving/lastShown";
import { Outbox } from "../../../saving/outbox";
import type { SkeletonEditor } from "../../pruning/model/skeletonEditor";
import type { TaskRules } from "../taskKind";
import { TaskFlow } from "./taskFlow";
import type { Work } from "./work";

const wait = (ms = 10) => vi.advanceTimersByTimeAsync(ms);
let server: FakeServer;
let storage: Storage;
let device: Storage;

beforeEach(() => {
  vi.useFakeTimers();
  [server, storage, device] = [new FakeServer(5), memoryStorage(), memoryStorage()];
});
afterEach(() => vi.clearAllTimers());

/** Opens a page, waits for its first task, and sets aside the requests that this took. */
async function openPage(
  correcting?: ConstructorParameters<typeof TaskFlow>[3],
  rules: Partial<TaskRules> = {},
) {
  const outbox = new Outbox(server, storage, "mine:");
  const flow = new TaskFlow(
    server,
    outbox,
    (task) => ({ ...fakeRulesOf(task), ...rules }),
    correcting,
  );
  [flow.onTaskDropped, flow.onWorkload, outbox.onUncounted] = [vi.fn(), vi.fn(), vi.fn()];
  [flow.onLastShownLost, flow.lastShown] = [vi.fn(), new LastShown(device, "shown")];
  const close = flow.open();
  await wait();
  return { flow, outbox, close, firstRequests: server.requests.splice(0) };
}

const shown = (flow: TaskFlow) => flow.work?.task.id ?? flow.phase;
const states = () => server.tasks.map(({ state }) => state[0]).join("");

function edit(flow: TaskFlow): void {
  flow.recordInput();
  flow.work?.editor.onEdit();
}

test("each item takes one request, and the next is on screen before it is sent", async () => {
  const { flow, firstRequests } = await openPage();
  expect(firstRequests).toEqual(["next", "next after 1"]);
  for (const next of [2, 3, 4, 5, "loading"]) {
    edit(flow);
    await wait(3000);
    flow.submit();
    expect(shown(flow)).toBe(next);
    await wait();
  }
  expect(server.requests).toEqual([
    "advance 1 taking 2",
    "advance 2 taking 3",
    "advance 3 taking 4",
    "advance 4 taking 5",
    "advance 5 taking null",
  ]);
  expect([shown(flow), states()]).toEqual(["empty", "sssss"]);
  expect(flow.onWorkload).toHaveBeenLastCalledWith({ done: 5 });
});

test("someone who is quicker than the replies is not given a task twice", async () => {
  const { flow } = await openPage();
  server.replyMs = 500;
  flow.submit();
  await wait(100);
  flow.submit();
  expect(shown(flow)).toBe("loading");
  await wait(2000);
  expect(shown(flow)).toBe(3);
  expect(server.requests).toEqual([
    "advance 1 taking 2",
    "submission 2",
    "lease 3",
    "next after 3",
  ]);
});

test("with nothing prefetched, the submission brings the task to show", async () => {
  for (const id of [2, 3, 4, 5]) server.lost.set(id, "leased by others");
  const { flow } = await openPage();
  server.lost.clear();
  flow.submit();
  await wait();
  expect([shown(flow), server.requests]).toEqual([2, ["advance 1 taking null", "next after 2"]]);
});

test("answers given offline arrive, and none of their tasks comes again", async () => {
  const { flow } = await openPage();
  server.failure = "down";
  flow.submit();
  await wait(3000);
  flow.submit();
  await wait(3000);
  server.failure = undefined;
  await wait(10_000);
  expect(server.requests).toEqual(["submission 1", "submission 2", "next", "next after 3"]);
  expect([shown(flow), states()]).toEqual([3, "ssooo"]);
});

test("an advance whose reply is lost counts once, and the next is loaded without it", async () => {
  const { flow, outbox } = await openPage();
  [server.failure, server.failing] = ["reply lost", /advance/];
  flow.submit();
  await wait();
  server.failure = undefined;
  await wait(1000);
  expect(server.requests).toEqual([
    "advance 1 taking 2",
    "lease 2",
    "next after 2 without 1",
    "submission 1",
  ]);
  expect([server.task(1).version, outbox.blockedBy("conflict")[0]]).toEqual([1, undefined]);
  flow.submit();
  expect(shown(flow)).toBe(3);
});

test("after a reload the answer and the draft are sent before a task is asked for", async () => {
  const { flow } = await openPage();
  server.failure = "down";
  flow.submit();
  edit(flow);
  vi.clearAllTimers();
  server.failure = undefined;
  const reloaded = await openPage();
  expect(reloaded.firstRequests).toEqual(["submission 1", "draft 2", "next", "next after 2"]);
  expect([shown(reloaded.flow), reloaded.flow.work?.status]).toEqual([2, "draft"]);
});

test("someone who has left the editor is leased nothing more", async () => {
  const { flow, close } = await openPage();
  flow.submit();
  close();
  await wait();
  expect(server.requests).toEqual(["submission 1"]);
});

test("a refused answer takes nothing up, so the task on screen is leased by itself", async () => {
  const { flow, outbox } = await openPage();
  server.lost.set(1, "Others took it.");
  flow.submit();
  await wait();
  expect(server.requests).toEqual(["advance 1 taking 2", "lease 2", "next after 2"]);
  expect(outbox.onUncounted).toHaveBeenCalledOnce();
});

test.each(["hangs", new ApiError(422, "No.")] as const)(
  "an answer that is stuck stalls no later item",
  async (failure) => {
    const { flow } = await openPage();
    [server.failure, server.failing] = [failure, /^(advance|submission) 1/];
    for (const next of [2, 3, 4, 5, "loading"]) {
      flow.submit();
      await wait(2500);
      expect(shown(flow)).toBe(next);
    }
    expect([states(), storage.length]).toEqual(["ossss", 1]);
  },
);

test("a draft that cannot be sent is on screen after a reload all the same", async () => {
  const { flow } = await openPage();
  [server.failure, server.failing] = ["hangs", /draft/];
  ((flow.work as Work).editor as SkeletonEditor).stepLadder(1);
  vi.clearAllTimers();
  const reloaded = await openPage();
  await wait(2000);
  expect(reloaded.flow.work?.editor.answer()).toEqual(flow.work?.editor.answer());
  expect([reloaded.flow.work?.status, server.task(1).saved]).toEqual(["draft", null]);
});

test("a task that others took while it was prefetched is passed over", async () => {
  const { flow } = await openPage();
  server.lost.set(2, "Others took it.");
  flow.submit();
  await wait();
  expect(flow.onTaskDropped).toHaveBeenCalledExactlyOnceWith("item2: Others took it.");
  expect(server.requests).toEqual(["advance 1 taking 2", "lease 3", "next after 3"]);
  expect(shown(flow)).toBe(3);
});

test("one that was edited by then stays, with a warning until its slot is free again", async () => {
  const { flow } = await openPage();
  server.lost.set(2, "Others took it.");
  flow.submit();
  edit(flow);
  await wait();
  expect([shown(flow), flow.work?.lost]).toEqual([2, "Others took it."]);
  server.lost.clear();
  await wait(21_000);
  flow.recordInput();
  await wait();
  expect(flow.work?.lost).toBeUndefined();
});

test("input renews the lease, unless a draft has done so in the last 20 seconds", async () => {
  const { flow } = await openPage();
  await wait(10_000);
  edit(flow);
  await wait(23_000);
  flow.recordInput();
  expect(server.requests).toEqual(["draft 1"]);
  await wait(2000);
  flow.recordInput();
  flow.recordInput();
  await wait(60_000);
  expect(server.requests).toEqual(["draft 1", "lease 1"]);
});

test("a skip shows the task prefetched at once, and the next answer advances again", async () => {
  const { flow } = await openPage();
  flow.skip();
  expect(shown(flow)).toBe(2);
  await wait();
  flow.submit();
  await wait();
  expect(server.requests).toEqual([
    "lease 2",
    "next after 2 without 1",
    "skip 1",
    "advance 2 taking 3",
  ]);
});

test("a task with feedback is followed by it, and nothing is prefetched", async () => {
  const { flow, firstRequests } = await openPage(undefined, {
    canSkip: false,
    Feedback: () => null,
  });
  flow.skip();
  flow.submit();
  await wait();
  expect([...firstRequests, ...server.requests]).toEqual(["next", "submission 1"]);
  expect([shown(flow), flow.answered?.task.id]).toEqual(["feedback", 1]);
});

test("a skipped task has no feedback", async () => {
  const { flow } = await openPage(undefined, { Feedback: () => null });
  flow.skip();
  await wait();
  expect(shown(flow)).toBe(2);
});

test("nothing is prefetched of an outline that leads to pruning", async () => {
  server.task(2).outlining = { outlines: [], leads_to_pruning: true } as unknown as Outlining;
  const { flow } = await openPage();
  flow.submit();
  await wait();
  flow.submitUnchecked();
  await wait();
  expect(server.requests).toEqual([
    "lease 2",
    "submission 1",
    "submission 2",
    "next following 2",
    "next after 3",
  ]);
});

test("a correction leases nothing", async () => {
  const onCorrected = vi.fn();
  const { flow, firstRequests } = await openPage({ taskId: 4, onCorrected });
  flow.submit();
  await wait();
  expect([...firstRequests, ...server.requests]).toEqual(["read 4", "submission 4"]);
  expect(onCorrected).toHaveBeenCalledOnce();
});

test("choosing the other tab's work puts it on screen", async () => {
  const { flow, outbox } = await openPage();
  const answer = { targets: [{ id: 1, tips: [0, 1] }], active_ms: 777 };
  await server.send({ taskId: 1, write: { kind: "draft", answer }, version: 0 });
  edit(flow);
  await wait(5000);
  outbox.blockedBy("conflict")[0].discard();
  expect(flow.work?.editor.answer().targets?.[0].tips).toEqual([0, 1]);
  await wait();
  flow.submit();
  await wait();
  expect([shown(flow), states()]).toEqual([2, "soooo"]);
});

test("a saved field that the editor does not know is kept in its drafts and its answer", async () => {
  const answer = { targets: [{ id: 1, tips: [0, 1] }], comment: "A hole?" };
  await server.send({ taskId: 1, write: { kind: "draft", answer }, version: 0 });
  const { flow } = await openPage();
  edit(flow);
  await wait(5000);
  expect(server.task(1)).toMatchObject({ version: 2, saved: { comment: "A hole?" } });
  flow.submit();
  await wait();
  expect(server.task(1).standing).toMatchObject({ comment: "A hole?" });
});

test("loading outlasts an outage, and fails on a refusal", async () => {
  server.failure = "down";
  const { flow } = await openPage();
  expect([shown(flow), flow.error?.message]).toEqual(["loading", "unreachable"]);
  server.failure = new ApiError(403, "Not yours.");
  await wait(2000);
  expect([shown(flow), flow.error?.message]).toEqual(["failed", "Not yours."]);
  server.failure = undefined;
  await flow.load();
  expect(shown(flow)).toBe(1);
});

test("a reload says once why the item that was on screen has gone", async () => {
  (await openPage()).close();
  server.lost.set(1, "Others took it.");
  const { flow, close } = await openPage();
  expect(shown(flow)).toBe(2);
  expect(flow.onLastShownLost).toHaveBeenCalledExactlyOnceWith("item1: Others took it.");
  close();
  expect((await openPage()).flow.onLastShownLost).not.toHaveBeenCalled();
});

test.each([
  ["submit", "discard", "flagged"],
  ["submit", "keepMine", "submitted"],
  ["edit", "discard", "flagged"],
  ["edit", "keepMine", "submitted"],
] as const)("over another tab's flag, %s and %s leave it %s", async (act, choice, state) => {
  const { flow, outbox } = await openPage();
  await server.send({ taskId: 1, write: { kind: "flag", reason: "A hole" }, version: 0 });
  if (act === "submit") flow.submit();
  else edit(flow);
  await wait(5000);
  expect(server.task(1).state).toBe("flagged");
  outbox.blockedBy("conflict")[0][choice]();
  await wait();
  expect([server.task(1).state, shown(flow), outbox.saveState]).toEqual([state, 2, "saved"]);
});

test("someone who is removed cannot submit, and goes on by themselves once back", async () => {
  const { flow, outbox } = await openPage();
  server.failure = new ApiError(404, "Removed.", "removed");
  edit(flow);
  await wait(4100);
  flow.submit();
  expect([shown(flow), flow.suspension]).toEqual([1, "Removed."]);
  const reloaded = await openPage();
  expect(reloaded.flow.suspension).toBe("Removed.");
  reloaded.close();
  server.failure = "down";
  await wait(6000);
  server.failure = undefined;
  await wait(9000);
  expect([shown(flow), flow.suspension, outbox.saveState]).toEqual([1, undefined, "saved"]);
  expect([states(), server.task(1).version]).toEqual(["ooooo", 1]);
});

test("a page that was opened while they were out gets its task once they are back", async () => {
  server.failure = new ApiError(404, "Removed.", "removed");
  const { flow } = await openPage();
  server.failure = undefined;
  await wait(5000);
  expect([shown(flow), flow.suspension]).toEqual([1, undefined]);
});

test("a task that the editor cannot open can be skipped", async () => {
  Object.assign(server.task(1), { targets: [{}] });
  const { flow } = await openPage();
  expect([shown(flow), flow.unopenable?.id]).toEqual(["failed", 1]);
  flow.skipUnopenable();
  await wait();
  expect([shown(flow), server.task(1).state]).toEqual([2, "skipped"]);
});

test("a damaged write on the device keeps no page from opening", async () => {
  storage.setItem("mine:1", '{"key": "mi');
  expect(shown((await openPage()).flow)).toBe(1);
});
