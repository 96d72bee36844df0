import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ApiError } from "../../../api/errors";
import type { TaskTarget } from "../../../api/schema";
import { FakeServer, fakeRulesOf, memoryStorage } from "../../../saving/fakes";
import { LastShown } from "../../../saving/lastShown";
import { Outbox } from "../../../saving/outbox";
import { targetOf, VECTORS } from "../../pruning/model/vectors";
import { TaskFlow } from "../../shared/flow/taskFlow";
import { FakePage } from "./fakePage";

const wait = (ms = 500) => vi.advanceTimersByTimeAsync(ms);
const [CAT, DOG] = [{ label: "cat" }, { label: "dog" }];
let server: FakeServer;
let storage: Storage;
let device: Storage;

beforeEach(() => {
  vi.useFakeTimers();
  [storage, device] = [memoryStorage(), memoryStorage()];
});
afterEach(() => vi.clearAllTimers());

/** Each argument is one task's targets. */
function serve(...tasks: Partial<TaskTarget>[][]): void {
  server = new FakeServer(tasks.length, (id) => tasks[id - 1]);
}
const shapes = (count: number) => Array.from({ length: count }, () => [{}]);

async function openPage(capacity = 4, prepare = (_page: FakePage) => {}) {
  const page = new FakePage(server, storage, capacity);
  page.flow.lastShown = new LastShown(device, "shown");
  prepare(page);
  const close = page.flow.open();
  await wait();
  server.requests = [];
  return Object.assign(page, { close });
}

/** "2.1" is the first target of task 2. */
function shown({ tiles, flow }: FakePage): string {
  const names = tiles.map(({ task, index }) => `${task.work.task.id}.${index + 1}`).join(" ");
  return flow.phase !== "working" ? flow.phase : flow.opened ? `editor of ${names}` : names;
}
const states = () =>
  server.tasks.map(({ state }) => (state === "skipped" ? "k" : state[0])).join("");
const tipCounts = (id: number) => server.task(id).standing?.targets?.map((t) => t.tips?.length);
const SUGGESTED = targetOf(VECTORS.star.axis).suggested.length;

async function confirm({ flow }: FakePage) {
  flow.confirm();
  await wait();
}

test("a screen is one request, and the next is there before it is sent", async () => {
  serve(...shapes(10));
  const page = await openPage();
  page.toggle(page.tiles[1]);
  page.flow.confirm();
  expect(shown(page)).toBe("5.1 6.1 7.1 8.1");
  await wait(5000);
  expect(server.requests.toSorted()).toEqual(["batch", "batch", "submissions 1,2,3,4"]);
  expect([1, 2].map(tipCounts)).toEqual([[SUGGESTED], [SUGGESTED - 1]]);
  expect(server.task(1).standing).toMatchObject({ made_in: "grid" });
  await confirm(page);
  await confirm(page);
  expect([shown(page), states()]).toEqual(["empty", "s".repeat(10)]);
});

test("one label comes together, and a task is submitted with its last target", async () => {
  serve([CAT, DOG], [DOG, CAT, { ...CAT, is_asked: false }], [CAT]);
  const page = await openPage();
  expect(shown(page)).toBe("1.1 2.2 3.1 1.2");
  await confirm(page);
  expect([shown(page), states()]).toEqual(["2.1", "sos"]);
  await confirm(page);
  expect(server.task(2).standing?.targets?.map((t) => t.abstains)).toEqual([
    undefined,
    undefined,
    true,
  ]);
});

test("confirmed targets stay confirmed on another device, in the grid and in the editor", async () => {
  serve([CAT, CAT, DOG]);
  const page = await openPage(2);
  page.toggle(page.tiles[0]);
  await confirm(page);
  await wait(5000);
  [page.isClosed, storage] = [true, memoryStorage()];
  expect(shown(await openPage(2))).toBe("1.3");

  const flow = new TaskFlow(server, new Outbox(server, storage, "other:"), fakeRulesOf);
  flow.open();
  await wait();
  expect(flow.work?.editor).toMatchObject({ active: 2 });
  flow.submit();
  await wait();
  expect(tipCounts(1)).toEqual([SUGGESTED - 1, SUGGESTED, SUGGESTED]);
  expect(server.task(1).standing).toMatchObject({ made_in: "grid" });
});

test("only a tile that has been seen, and is still in view, is confirmed", async () => {
  serve(...shapes(12));
  const page = await openPage(4, (page) => {
    page.hasPicture = ({ task }) => task.work.task.id !== 2;
  });
  page.flow.resize(3);
  page.flow.confirm(({ task }) => task.work.task.id !== 3);
  page.flow.confirm(({ task }) => task.work.task.id !== 3);
  await wait();
  expect([shown(page), states().slice(0, 5)]).toEqual(["2.1 3.1 4.1", "soooo"]);

  page.hasPicture = () => true;
  page.flow.resize(5);
  expect(shown(page)).toBe("2.1 3.1 4.1 5.1 6.1");
  await confirm(page);
  expect(states().slice(0, 6)).toBe("sossoo");
});

test("a target that needs the editor has its turn there, after its label's tiles", async () => {
  serve([{ needs_editor: true }], [{}], [{}, { needs_editor: true }]);
  const page = await openPage();
  const order = [shown(page)];
  await confirm(page);
  for (let turn = 0; turn < 2; turn++) {
    order.push(shown(page));
    page.flow.submit();
    await wait();
  }
  expect(order).toEqual(["2.1 3.1", "editor of 1.1", "editor of 3.2"]);
  const places = server.tasks.map(({ standing }) => (standing as { made_in?: string }).made_in);
  expect(places).toEqual(["editor", "grid", "grid"]);
});

test("a tile comes back from the editor with its edits, unconfirmed, and they can be undone", async () => {
  serve([CAT, CAT], [CAT]);
  const page = await openPage();
  const { flow, tiles } = page;
  page.toggle(tiles[2]);
  flow.openInEditor(tiles[1]);
  tiles[1].task.work.editor.object({ unusable: true });
  flow.submit();
  await wait();
  expect([shown(page), states()]).toEqual(["1.1 1.2 2.1", "oo"]);
  const looks = () => tiles.map(({ target }) => target.objection ?? target.skeleton.tips.length);
  expect(looks()).toEqual([SUGGESTED, { unusable: true }, SUGGESTED - 1]);
  flow.screen.undo();
  flow.screen.undo();
  expect([looks(), flow.screen.canUndo]).toEqual([[SUGGESTED, SUGGESTED, SUGGESTED], false]);
  flow.screen.redo();
  expect(looks()).toEqual([SUGGESTED, SUGGESTED, SUGGESTED - 1]);
});

test("a skip takes the whole item, is sent with its screen, and can be undone till then", async () => {
  serve([CAT, DOG], [CAT], [CAT]);
  const page = await openPage(3);
  const { screen } = page.flow;
  screen.toggleSkip(page.tiles[0]);
  screen.toggleSkip(page.tiles[1]);
  screen.undo();
  screen.choose(page.tiles[2]);
  page.flow.flag("A hole");
  await wait();
  expect(states()).toBe("ooo");
  await confirm(page);
  expect([shown(page), states()]).toEqual(["empty", "ksf"]);
});

test("a flag on a tile survives a reload", async () => {
  serve([CAT]);
  const page = await openPage();
  page.flow.screen.choose(page.tiles[0]);
  page.flow.flag("A hole ", { target_id: 1, point: [3, 4] });
  page.isClosed = true;
  await confirm(await openPage());
  expect(server.task(1).standing?.targets?.[0].flag).toEqual({ reason: "A hole", point: [3, 4] });
});

test("the previous screen can be corrected, and only what changed is sent again", async () => {
  serve(...shapes(6));
  const page = await openPage(3);
  await confirm(page);
  page.toggle(page.tiles[0]);
  page.flow.goBack();
  await wait(5000);
  server.requests = [];
  page.toggle(page.tiles[1]);
  // A phone is turned: the tile that no longer fits follows.
  page.flow.resize(2);
  await confirm(page);
  expect(shown(page)).toBe("3.1");
  await confirm(page);
  expect(server.requests.filter((request) => request !== "batch")).toEqual(["submissions 2"]);
  expect([shown(page), tipCounts(2)]).toEqual(["4.1 5.1", [SUGGESTED - 1]]);
  expect(page.tiles[0].target.skeleton.tips).toHaveLength(SUGGESTED - 1);
});

test("the time at a screen is shared by its targets, and that in the editor is not", async () => {
  serve([CAT, CAT], [CAT]);
  const page = await openPage();
  await wait(2500);
  page.flow.recordInput();
  page.flow.openInEditor(page.tiles[2]);
  await wait(5000);
  page.flow.recordInput();
  page.flow.submit();
  await wait();
  await confirm(page);
  expect(server.tasks.map(({ standing }) => standing?.active_ms)).toEqual([2000, 6000]);
});

test("one request renews all leases, and lost tasks are explained", async () => {
  serve(...shapes(4));
  const page = await openPage(3);
  page.toggle(page.tiles[1]);
  await wait(21_000);
  for (const id of [1, 2, 4]) server.lost.set(id, "Others took it.");
  server.requests = [];
  page.flow.recordInput();
  await wait();
  expect(server.requests).toEqual(["leases 1,2,3,4"]);
  expect(page.tiles.map(({ state, task }) => [state, task.work.lost])).toEqual([
    ["gone", "Others took it."],
    ["seen", "Others took it."],
    ["seen", undefined],
  ]);
  expect(page.told).toEqual(["item1: Others took it."]);
  page.isClosed = true;
  const reloaded = await openPage();
  expect(reloaded.told).toEqual(["item2: Others took it. Your draft was not submitted."]);
});

test("work goes on offline, and a reload sends it in one request", async () => {
  serve(...shapes(6));
  const page = await openPage(3);
  server.failure = "down";
  await confirm(page);
  await confirm(page);
  expect([shown(page), page.outbox.saveState]).toEqual(["loading", "device-only"]);
  [page.isClosed, server.failure] = [true, undefined];
  new FakePage(server, storage, 3);
  await wait();
  expect([server.requests, storage.length]).toEqual([["submissions 1,2,3,4,5,6"], 0]);
});

test("suspended access pauses the grid, and it continues by itself", async () => {
  serve(...shapes(6));
  const page = await openPage(3);
  server.failure = new ApiError(404, "You were removed.", "removed");
  await confirm(page);
  expect(page.flow.suspension).toBe("You were removed.");
  server.failure = undefined;
  await wait(6000);
  expect([page.flow.suspension, shown(page), states()]).toEqual([
    undefined,
    "4.1 5.1 6.1",
    "sssooo",
  ]);
});

test("a person who is moved to the editor leaves after the screen, and hands back the rest", async () => {
  serve(...shapes(9));
  const page = await openPage(3);
  page.flow.onEditorWork = vi.fn();
  server.editorOnly = "moved";
  await confirm(page);
  expect(page.flow.onEditorWork).not.toHaveBeenCalled();
  await confirm(page);
  expect(page.flow.onEditorWork).toHaveBeenCalledExactlyOnceWith("moved");
  server.editorOnly = null;
  const other = await openPage(3);
  other.toggle(other.tiles[0]);
  other.close();
  await wait();
  expect(server.requests).toEqual(["end 8,9"]);
});

test("after a fix, the task's other targets stay confirmed, and the fixed one does not", async () => {
  serve([CAT, CAT, DOG], [{ ...CAT, id: 11 }, { ...targetOf(VECTORS.key.axis, 12) }, { id: 13 }]);
  server.lost.set(2, "It does not exist yet.");
  const page = await openPage(2);
  await confirm(page);
  page.flow.openInEditor(page.tiles[0]);
  server.lost.clear();
  server.lost.set(1, "It has changed.");
  page.flow.replaceTask({ ...server.task(2) }, 1);
  expect(page.flow.opened?.task.work.editor.active).toBe(2);
  page.flow.submit();
  await wait();
  await confirm(page);
  expect([shown(page), states()]).toEqual(["2.2", "oo"]);
  await confirm(page);
  expect([states(), server.task(1).saved]).toEqual(["os", null]);
});
