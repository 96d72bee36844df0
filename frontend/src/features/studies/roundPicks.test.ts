import { expect, test } from "vitest";
import { RoundPicks } from "./roundPicks";

/** Like the browser's, it has its keys as its own properties. */
function newStorage(): Storage {
  return Object.create({
    getItem(key: string) {
      return this[key] ?? null;
    },
    setItem(key: string, value: string) {
      this[key] = value;
    },
    removeItem(key: string) {
      delete this[key];
    },
  } as Storage);
}

function open(storage: Storage, sent: Record<number, number | null>, round = 1, owner = "ann:1") {
  const lines = Object.entries(sent).map(([id, endpoints]) => ({ target_id: +id, endpoints }));
  return new RoundPicks({ round, context: "shape", lines, completion: null }, storage, owner);
}

test("a chosen pick outlives a reload and an upload, until it is sent", () => {
  const storage = newStorage();
  open(storage, { 20: null, 30: null }).choose(5);
  const picks = open(storage, { 10: null, 20: null, 30: null });
  expect([picks.index, picks.picked, picks.isUnsent(), picks.done]).toEqual([1, 5, true, 0]);
  picks.markSent();
  expect([picks.index, picks.picked, picks.done]).toEqual([2, null, 1]);
  expect(Object.keys(storage)).toEqual([]);
});

test("it belongs to one account and one round", () => {
  const storage = newStorage();
  open(storage, { 20: null }).choose(5);
  expect(open(storage, { 20: null }, 2, "bob:1").picked).toBe(null);
  expect(open(storage, { 20: null }).picked).toBe(5);
  expect(open(storage, { 20: null }, 2).picked).toBe(null);
  expect(Object.keys(storage)).toEqual([]);
});

test("the round is not done while a changed pick is unsent", () => {
  const picks = open(newStorage(), { 10: 3, 20: 4 });
  picks.goTo(0);
  picks.choose(6);
  picks.goTo(1);
  picks.markSent();
  expect([picks.index, picks.picked]).toEqual([0, 6]);
});
