import { expect, test } from "vitest";
import type { DecidedItem } from "../../../api/schema";
import { AcceptingModel, type AcceptingSource, type Order, type Tile } from "./acceptingModel";

/** Each item is given as its targets' labels, one letter for each. */
async function open(labels: string[], order: Order = "agreement") {
  const items = labels.map((letters, at) => ({
    id: at + 1,
    name: letters,
    targets: [...letters].map((label) => ({ label, agreement: null })),
  })) as DecidedItem[];
  const server = { accepted: [] as number[], isDown: false };
  const source: AcceptingSource = {
    read: async (count, after = 0) => ({
      count: items.length,
      flagged: 0,
      items: items.slice(after, after + count),
    }),
    async accept(seen) {
      if (server.isDown) throw new Error("No connection.");
      server.accepted.push(...seen.map(({ id }) => id));
      return seen.map(({ id }) => ({ id, status: "accepted" }));
    },
  };
  const model = new AcceptingModel(source, order);
  await model.read();
  const screen = (capacity: number) => model.screen(capacity) as Tile[];
  return { model, server, screen };
}

const letters = (tiles: Tile[]) => tiles.map(({ target }) => target.label).join("");

test("an item is accepted only with its last target, also if the window shrinks", async () => {
  const { model, server, screen } = await open(["a", "bbbbbb", "c"]);
  await model.confirm(screen(4));
  expect(server.accepted).toEqual([1]);
  await model.confirm(screen(2));
  expect(server.accepted).toEqual([1]);
  await model.confirm(screen(4));
  expect([server.accepted, model.remaining, screen(4)]).toEqual([[1, 2, 3], 0, []]);
});

test("labels come together, and leaving out one target leaves out its item", async () => {
  const { model, server, screen } = await open(["ab", "ba", "a", "b"], "label");
  expect(letters(screen(6))).toBe("aaabbb");
  model.toggle(screen(3)[0]);
  await model.confirm(screen(3));
  expect([server.accepted, letters(screen(3))]).toEqual([[3], "bb"]);
  await model.confirm(screen(3));
  expect([server.accepted, model.remaining]).toEqual([[3, 2, 4], 1]);
});

test("the next screen does not wait for the server, and a failed one is sent again", async () => {
  const { model, server, screen } = await open(Array(120).fill("a"));
  server.isDown = true;
  for (let first = 1; first < 120; first += 24) {
    const shown = screen(24);
    expect(shown[0].item.id).toBe(first);
    const sent = Promise.all([model.confirm(shown), model.confirm(shown)]);
    if (first < 96) expect(screen(24)[0].item.id).toBe(first + 24);
    await sent;
  }
  expect([model.accepted, model.unsent?.items.length]).toEqual([0, 120]);
  server.isDown = false;
  await model.sendAgain();
  expect([server.accepted.length, model.unsent]).toEqual([120, undefined]);
});
