import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../api/errors";
import type { Answer, TaskView } from "../api/schema";
import { Outbox, type Post, type Write } from "./outbox";

const TASK = { id: 7, item: { name: "star" }, version: 0 } as TaskView;

/** One task, with the server's rule on versions, behind a connection that can fail. */
class Server implements Post {
  version = 0;
  saved: Answer | null = null;
  received: string[] = [];
  failure?: "down" | "reply lost" | ApiError;

  async send(_: number, write: Write, version: number) {
    if (this.failure === "down") throw new ApiError(0, "unreachable");
    if (this.failure instanceof ApiError) throw this.failure;
    if ("answer" in write) {
      if (version !== this.version) throw new ApiError(409, "moved on", "stale");
      [this.saved, this.version] = [write.answer, version + 1];
    }
    this.received.push("answer" in write ? `${write.kind} ${write.answer.active_ms}` : write.kind);
    if (this.failure) throw new ApiError(0, "unreachable");
    return this.version;
  }

  async readTask() {
    return { ...TASK, version: this.version, saved: this.saved };
  }
}

function memoryStorage(): Storage {
  const values = new Map<string, string>();
  return {
    get length() {
      return values.size;
    },
    key: (index) => [...values.keys()][index],
    getItem: (key) => values.get(key) ?? null,
    setItem: (key, value) => values.set(key, value),
    removeItem: (key) => values.delete(key),
    clear: () => values.clear(),
  };
}

function write(kind: "draft" | "submission", number: number): Write {
  return { kind, answer: { targets: [{ id: 1, tips: [0, number] }], active_ms: number } as Answer };
}

const wait = () => vi.advanceTimersByTimeAsync(20_000);
let [server, storage] = [new Server(), memoryStorage()];
const openOutbox = (prefix = "mine:") => new Outbox(server, storage, prefix);

beforeEach(() => {
  vi.useFakeTimers();
  [server, storage] = [new Server(), memoryStorage()];
});
afterEach(() => vi.clearAllTimers());

test("only the last of quick drafts is sent, and a skip does not replace it", async () => {
  const outbox = openOutbox();
  for (const next of [write("draft", 1), write("draft", 2), { kind: "skip" } as const]) {
    outbox.add(TASK, next);
  }
  await wait();
  expect([server.received, storage.length]).toEqual([["draft 2", "skip"], 0]);
});

test("what a closed page could not send is sent by the next, and by no other account", async () => {
  server.failure = "down";
  const outbox = openOutbox();
  outbox.add(TASK, write("submission", 1));
  await wait();
  expect(outbox.trouble).toBe("offline");
  vi.clearAllTimers();
  server.failure = undefined;
  expect(openOutbox("theirs:").isEmpty).toBe(true);
  openOutbox().sendNow();
  await wait();
  expect(server.received).toEqual(["submission 1"]);
});

test("a lost reply is not mistaken for another tab", async () => {
  const outbox = openOutbox();
  server.failure = "reply lost";
  outbox.add(TASK, write("draft", 1));
  await vi.advanceTimersByTimeAsync(800);
  server.failure = undefined;
  outbox.add(TASK, write("submission", 2));
  await wait();
  expect([outbox.conflict, server.received]).toEqual([undefined, ["draft 1", "submission 2"]]);
});

test.each([
  ["keepMine", 2],
  ["takeTheirs", 1],
] as const)("when another tab was first, %s decides", async (choice, winner) => {
  const outbox = openOutbox();
  await server.send(TASK.id, write("draft", 1), 0);
  outbox.add(TASK, write("draft", 2));
  await wait();
  expect(server.saved?.active_ms).toBe(1);
  outbox[choice]();
  await wait();
  expect([server.saved?.active_ms, outbox.isEmpty]).toEqual([winner, true]);
});

test("a refusal is told once and holds up nothing", async () => {
  const outbox = openOutbox();
  outbox.onRefusal = vi.fn();
  server.failure = new ApiError(409, "The shape has changed.", "changed");
  outbox.add(TASK, write("submission", 1));
  await wait();
  expect(outbox.onRefusal).toHaveBeenCalledOnce();
  expect(outbox.isEmpty).toBe(true);
});
