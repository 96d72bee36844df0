import { afterEach, beforeEach, expect, test, vi } from "vitest";
import type { Outlining } from "../../../api/schema";
import { FakeServer, fakeRulesOf, memoryStorage } from "../../../saving/fakes";
import { Outbox } from "../../../saving/outbox";
import { TaskFlow } from "./taskFlow";

const wait = (ms = 10) => vi.advanceTimersByTimeAsync(ms);
let server: FakeServer;
let flow: TaskFlow;

/** Task 1 is an outline, and task 2 prunes the same item. */
beforeEach(async () => {
  vi.useFakeTimers();
  server = new FakeServer(3);
  server.task(1).outlining = { outlines: [], leads_to_pruning: true } as unknown as Outlining;
  Object.assign(server.task(2), { item: server.task(1).item, outline_task_id: 1 });
  flow = new TaskFlow(server, new Outbox(server, memoryStorage(), "mine:"), fakeRulesOf);
  flow.onTaskDropped = vi.fn();
  flow.open();
  await wait();
});
afterEach(() => vi.clearAllTimers());

test("the outline stays on screen for as long as its answer is on its way", async () => {
  [server.failure, server.failing] = ["down", /submission/];
  flow.submitUnchecked();
  await wait(10_000);
  expect([flow.work, flow.handedOver?.task.id]).toEqual([undefined, 1]);
  server.failure = undefined;
  await wait(60_000);
  expect([flow.work?.task.id, flow.work?.pictureTaskId, flow.isHandingOver]).toEqual([2, 1, false]);
});

test("going back and discarding returns to the same prune task", async () => {
  flow.submitUnchecked();
  await wait();
  flow.backToOutline();
  await wait();
  expect([flow.work?.task.id, flow.work?.follows?.task.id]).toEqual([1, 2]);
  flow.skip();
  await wait();
  expect([flow.work?.task.id, flow.work?.follows?.task.id]).toEqual([2, 1]);
});

test("an outline that can no longer be changed leaves the person where they are", async () => {
  flow.submitUnchecked();
  await wait();
  server.lost.set(1, "Work on it has gone on.");
  flow.backToOutline();
  await wait();
  expect([flow.work?.task.id, flow.isHandingOver]).toEqual([2, false]);
  expect(flow.onTaskDropped).toHaveBeenCalledWith("Work on it has gone on.");
});
