import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../api/errors";
import { FakeServer, memoryStorage } from "./fakes";
import { Outbox } from "./outbox";
import { fingerprintsOf, type Write } from "./workStatus";

const TASK = new FakeServer(1).task(1);

const answer = (number: number) => ({ targets: [{ id: 1, tips: [0, number] }], active_ms: number });
const write = (kind: "draft" | "submission", number: number): Write => ({
  kind,
  answer: answer(number),
});

const wait = (ms = 20_000) => vi.advanceTimersByTimeAsync(ms);
let [server, storage] = [new FakeServer(3), memoryStorage()];
const openOutbox = (prefix = "mine:") => new Outbox(server, storage, prefix);
const savedNumber = () => server.task(1).saved?.active_ms;

beforeEach(() => {
  vi.useFakeTimers();
  [server, storage] = [new FakeServer(3), memoryStorage()];
});
afterEach(() => vi.clearAllTimers());

test("only the last of quick drafts is sent, and a skip does not replace it", async () => {
  const outbox = openOutbox();
  for (const next of [write("draft", 1), write("draft", 2), { kind: "skip" } as const]) {
    outbox.openQueue(TASK).add(TASK, next);
  }
  await wait(10);
  expect([server.requests, savedNumber(), storage.length]).toEqual([["draft 1", "skip 1"], 2, 0]);
});

test("steady editing is on the device at once, and on the server every four seconds", async () => {
  const outbox = openOutbox();
  const arrivals: number[] = [];
  const start = Date.now();
  outbox.onDelivery = () => arrivals.push(Math.round((Date.now() - start) / 100) / 10);
  for (let number = 1; number <= 10; number++) {
    outbox.openQueue(TASK).add(TASK, write("draft", number));
    expect(storage.getItem(storage.key(0) as string)).toContain(`"active_ms":${number}}`);
    await wait(900);
  }
  await wait();
  expect([arrivals, savedNumber()]).toEqual([[4, 8.5], 10]);
});

test("a submission replaces the draft that waits, and the next task's waits anew", async () => {
  const outbox = openOutbox();
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  await wait(3000);
  outbox.openQueue(TASK).add(TASK, write("submission", 2));
  outbox.openQueue(server.task(2)).add(server.task(2), write("draft", 3));
  await wait(3900);
  expect(server.requests).toEqual(["submission 1"]);
  await wait(200);
  expect(server.requests).toEqual(["submission 1", "draft 2"]);
});

test("a page that is hidden sends its draft before any timer runs", async () => {
  const outbox = openOutbox();
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  outbox.setPageHidden(true);
  expect(server.requests).toEqual(["draft 1 keepalive"]);
  outbox.setPageHidden(false);
  outbox.openQueue(TASK).add(TASK, write("draft", 2));
  await wait();
  expect([server.requests, savedNumber()]).toEqual([["draft 1 keepalive", "draft 1"], 2]);
});

test("the save state says where the work is", async () => {
  const outbox = openOutbox();
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  expect(outbox.saveState).toBe("draft-waits");
  await wait();
  expect(outbox.saveState).toBe("saved");
  server.failure = "down";
  outbox.openQueue(TASK).add(TASK, write("submission", 2));
  expect(outbox.saveState).toBe("sending");
  await wait();
  expect(outbox.saveState).toBe("device-only");
});

test("a device that is full is never said to have the work, which is still sent", async () => {
  storage.setItem = () => {
    throw new Error("quota");
  };
  const outbox = openOutbox();
  server.failure = "down";
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  expect(outbox.saveState).toBe("sending");
  await wait();
  expect(outbox.saveState).toBe("unsaved");
  server.failure = undefined;
  await wait();
  expect([outbox.saveState, savedNumber()]).toEqual(["saved", 1]);
});

test("what a closed page could not send is sent by the next, and by no other account", async () => {
  server.failure = "down";
  const outbox = openOutbox();
  outbox.openQueue(TASK).advance(TASK, answer(1), () => 2);
  await wait();
  expect(outbox.saveState).toBe("device-only");
  vi.clearAllTimers();
  server.failure = undefined;
  expect(openOutbox("theirs:").saveState).toBe("saved");
  openOutbox().sendNow();
  await wait();
  expect(server.requests).toEqual(["submission 1"]);
});

test("what the first release left on a device is sent", async () => {
  const left = [
    '{"key":"mine:1.000000.0.5","taskId":1,"itemName":"a","write":{"kind":"submission","answer":{"targets":[{"id":1,"tips":[0,1]}],"active_ms":5}},"version":0,"unanswered":[5]}',
    '{"key":"mine:2.000001.0.5","taskId":2,"itemName":"b","write":{"kind":"draft","answer":{"targets":[{"id":1,"tips":[0,2]}],"active_ms":6}},"version":0,"unanswered":[]}',
  ];
  for (const text of left.toReversed()) storage.setItem(JSON.parse(text).key, text);
  openOutbox().sendNow();
  await wait(10);
  expect([server.requests, storage.length]).toEqual([["submission 1", "draft 2"], 0]);
});

/** Stores a write as the first release did, with active times in place of fingerprints. */
function leaveOldWrite(old: Write, unanswered: (number | null)[]): string {
  const key = `mine:${storage.length}`;
  const stored = { key, taskId: 1, itemName: "a", write: old, version: 0, unanswered };
  storage.setItem(key, JSON.stringify(stored));
  return key;
}

test("an old write is converted once, when the device's store is read", () => {
  const key = leaveOldWrite(write("draft", 2), [null, 1, 2]);
  openOutbox();
  const converted = storage.getItem(key) as string;
  expect(JSON.parse(converted)).toMatchObject({
    write: write("draft", 2),
    unanswered: ["draft 1 ", ...fingerprintsOf(write("draft", 2))],
  });
  storage.setItem = vi.fn();
  openOutbox();
  expect(storage.setItem).not.toHaveBeenCalled();
});

test.each([
  ["the draft that it replaced", 1, 0, 2],
  ["another tab's draft", 11, 1, 11],
])("an old write finds %s on the server", async (_, onServer, conflicts, saved) => {
  await server.send({ taskId: 1, write: write("draft", onServer), version: 0 });
  leaveOldWrite(write("submission", 2), [1, 2]);
  const outbox = openOutbox();
  outbox.sendNow();
  await wait();
  expect([outbox.blockedBy("conflict").length, savedNumber()]).toEqual([conflicts, saved]);
  expect(storage.length).toBe(conflicts);
});

test("an old correction does not conflict with the old submission before it", async () => {
  leaveOldWrite(write("submission", 1), [1]);
  leaveOldWrite(write("draft", 2), [2]);
  openOutbox().sendNow();
  await wait();
  expect([server.task(1).standing?.active_ms, savedNumber(), storage.length]).toEqual([1, 2, 0]);
});

test("an old write is sent even if the device has no room to convert it", async () => {
  leaveOldWrite(write("submission", 1), [1]);
  storage.setItem = () => {
    throw new Error("quota");
  };
  openOutbox().sendNow();
  await wait();
  expect([savedNumber(), storage.length]).toEqual([1, 0]);
});

test("a lost reply is not mistaken for another tab", async () => {
  const outbox = openOutbox();
  server.failure = "reply lost";
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  await wait(4100);
  expect(savedNumber()).toBe(1);
  server.failure = undefined;
  outbox.openQueue(TASK).add(TASK, write("submission", 2));
  await wait();
  expect([outbox.blockedBy("conflict")[0], savedNumber(), outbox.saveState === "saved"]).toEqual([
    undefined,
    2,
    true,
  ]);
});

test("nor is our own draft, which a new tab found waiting and sent", async () => {
  const outbox = openOutbox();
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  openOutbox().sendNow();
  await wait(100);
  outbox.openQueue(TASK).add(TASK, write("draft", 2));
  await wait();
  expect([outbox.blockedBy("conflict")[0], savedNumber()]).toEqual([undefined, 2]);
});

test("nor is another tab's work mistaken for ours, though it took just as long", async () => {
  const outbox = openOutbox();
  const theirs = { ...answer(1), targets: [{ id: 1, tips: [3, 4] }] };
  await server.send({ taskId: 1, write: { kind: "draft", answer: theirs }, version: 0 });
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  await wait();
  expect(outbox.blockedBy("conflict")).toHaveLength(1);
});

test.each([
  ["draft", "keepMine", ["open", 2, undefined]],
  ["draft", "discard", ["open", 1, undefined]],
  ["submission", "keepMine", ["submitted", 2, 2]],
  ["submission", "discard", ["submitted", 1, 1]],
] as const)("after another tab's %s, %s decides", async (kind, choice, result) => {
  const outbox = openOutbox();
  await server.send({ taskId: 1, write: write(kind, 1), version: 0 });
  outbox.openQueue(TASK).add(TASK, write("draft", 2));
  await wait();
  expect([savedNumber(), outbox.saveState]).toEqual([1, "device-only"]);
  outbox.blockedBy("conflict")[0][choice]();
  await wait();
  const { state, standing } = server.task(1);
  expect([state, savedNumber(), standing?.active_ms]).toEqual(result);
  expect(storage.length).toBe(0);
});

test("an answer that the server keeps but cannot count is told of once", async () => {
  const outbox = openOutbox();
  outbox.onUncounted = vi.fn();
  server.failure = new ApiError(409, "The shape has changed.", "changed");
  const advancing = outbox.openQueue(TASK).advance(TASK, answer(1), () => null);
  await wait();
  expect(outbox.onUncounted).toHaveBeenCalledOnce();
  expect([outbox.saveState, await advancing]).toEqual(["saved", undefined]);
});

test.each([400, 403, 404, 413, 422])(
  "an answer refused with %i stays on the device",
  async (status) => {
    const outbox = openOutbox();
    server.failure = new ApiError(status, "No.");
    outbox.openQueue(TASK).add(TASK, write("submission", 1));
    await wait();
    const [queue] = outbox.blockedBy("rejected");
    expect([queue.blockage.reason, outbox.saveState, storage.length]).toEqual([
      "No.",
      "device-only",
      1,
    ]);
    expect(server.requests).toEqual(["submission 1"]);
    server.failure = undefined;
    queue.retry();
    await wait();
    expect([savedNumber(), storage.length]).toEqual([1, 0]);
  },
);

test("a request that hangs is given up, warned of and sent again, and stalls no other task", async () => {
  const [outbox, other] = [openOutbox(), server.task(2)];
  [server.failure, server.failing] = ["hangs", /draft 1/];
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  await wait(5000);
  outbox.openQueue(other).add(other, write("submission", 2));
  await wait(10);
  expect(other.state).toBe("submitted");
  await wait(7000);
  expect(outbox.saveState).toBe("device-only");
  server.failure = undefined;
  await wait(1000);
  expect([outbox.saveState, savedNumber()]).toEqual(["saved", 1]);
});

test("a submission does not wait for the draft that it replaces", async () => {
  const outbox = openOutbox();
  [server.failure, server.failing] = ["hangs", /draft/];
  outbox.openQueue(TASK).add(TASK, write("draft", 1));
  await wait(5000);
  outbox.openQueue(TASK).add(TASK, write("submission", 2));
  await wait(10);
  expect([server.task(1).state, outbox.saveState]).toEqual(["submitted", "saved"]);
});
