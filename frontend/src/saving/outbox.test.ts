import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../api/errors";
import { FakeServer, memoryStorage } from "./fakes";
import { Outbox, type PendingWrite, type Write } from "./outbox";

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
    outbox.add(TASK, next);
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
    outbox.add(TASK, write("draft", number));
    expect(storage.getItem(storage.key(0) as string)).toContain(`"active_ms":${number}}`);
    await wait(900);
  }
  await wait();
  expect([arrivals, savedNumber()]).toEqual([[4, 8.5], 10]);
});

test("a submission replaces the draft that waits, and the next task's waits anew", async () => {
  const outbox = openOutbox();
  outbox.add(TASK, write("draft", 1));
  await wait(3000);
  outbox.add(TASK, write("submission", 2));
  outbox.add(server.task(2), write("draft", 3));
  await wait(3900);
  expect(server.requests).toEqual(["submission 1"]);
  await wait(200);
  expect(server.requests).toEqual(["submission 1", "draft 2"]);
});

test("a page that is hidden sends its draft before any timer runs", async () => {
  const outbox = openOutbox();
  outbox.add(TASK, write("draft", 1));
  outbox.setPageHidden(true);
  expect(server.requests).toEqual(["draft 1 keepalive"]);
  outbox.setPageHidden(false);
  outbox.add(TASK, write("draft", 2));
  await wait();
  expect([server.requests, savedNumber()]).toEqual([["draft 1 keepalive", "draft 1"], 2]);
});

test("the save state says where the work is", async () => {
  const outbox = openOutbox();
  outbox.add(TASK, write("draft", 1));
  expect(outbox.saveState).toBe("draft-waits");
  await wait();
  expect(outbox.saveState).toBe("saved");
  server.failure = "down";
  outbox.add(TASK, write("submission", 2));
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
  outbox.add(TASK, write("draft", 1));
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
  outbox.advance(TASK, answer(1), () => 2);
  await wait();
  expect(outbox.trouble).toBe("offline");
  vi.clearAllTimers();
  server.failure = undefined;
  expect(openOutbox("theirs:").isEmpty).toBe(true);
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

test("a lost reply is not mistaken for another tab", async () => {
  const outbox = openOutbox();
  server.failure = "reply lost";
  outbox.add(TASK, write("draft", 1));
  await wait(4100);
  expect(savedNumber()).toBe(1);
  server.failure = undefined;
  outbox.add(TASK, write("submission", 2));
  await wait();
  expect([outbox.conflict, savedNumber(), outbox.isEmpty]).toEqual([undefined, 2, true]);
});

test("nor is our own draft, which a new tab found waiting and sent", async () => {
  const outbox = openOutbox();
  outbox.add(TASK, write("draft", 1));
  openOutbox().sendNow();
  await wait(100);
  outbox.add(TASK, write("draft", 2));
  await wait();
  expect([outbox.conflict, savedNumber()]).toEqual([undefined, 2]);
});

test.each([
  ["keepMine", 2, 3],
  ["takeTheirs", 1, undefined],
] as const)("when another tab was first, %s decides", async (choice, winner, next) => {
  const outbox = openOutbox();
  await server.send({ taskId: 1, write: write("draft", 1), version: 0 } as PendingWrite);
  const advancing = outbox.advance(TASK, answer(2), () => 2);
  await wait();
  expect([savedNumber(), outbox.saveState]).toEqual([1, "device-only"]);
  outbox[choice]();
  await wait();
  expect([savedNumber(), outbox.isEmpty]).toEqual([winner, true]);
  expect((await advancing)?.next?.id).toBe(next);
});

test("a refusal is told once and holds up nothing", async () => {
  const outbox = openOutbox();
  outbox.onRefusal = vi.fn();
  server.failure = new ApiError(409, "The shape has changed.", "changed");
  const advancing = outbox.advance(TASK, answer(1), () => null);
  await wait();
  expect(outbox.onRefusal).toHaveBeenCalledOnce();
  expect([outbox.isEmpty, await advancing]).toEqual([true, undefined]);
});
