import { expect, test } from "vitest";
import type { TaskTarget } from "../../../api/schema";
import { without } from "../geometry/axis";
import { pickAt } from "./picking";
import { SkeletonEditor } from "./skeletonEditor";
import { targetOf, VECTORS } from "./vectors";

const target = (id: number, fields: Partial<TaskTarget> = {}) => ({
  ...targetOf(VECTORS.rough.axis, id),
  ...fields,
});
const reloaded = (editor: SkeletonEditor) =>
  new SkeletonEditor(
    editor.targets.map((history) => history.target),
    JSON.parse(JSON.stringify(editor.draft())),
  );
const said = (editor: SkeletonEditor) =>
  editor.answer().targets.map(({ unusable, flag, abstains }) => ({ unusable, flag, abstains }));
const flag = { reason: "A rail is in front", point: [3, 4] as [number, number] };

test("an objection is a step to undo, also after a reload, and the next edit ends it", () => {
  let editor = new SkeletonEditor([target(1), target(2)]);
  editor.object({ flag });
  expect(said(editor)).toEqual([{ flag }, {}]);
  editor.object({ unusable: true });
  editor.stepLadder(1);
  expect(said(editor)).toEqual([{}, {}]);

  editor = reloaded(editor);
  editor.undo();
  expect(said(editor)).toEqual([{ unusable: true }, {}]);
  editor = reloaded(editor);
  editor.undo();
  expect(said(editor)).toEqual([{ flag }, {}]);
  editor.undo();
  expect([said(editor), editor.target.canUndo]).toEqual([[{}, {}], false]);
});

test("a script's unusable vote with no tips opens on the suggestion, and can be taken back", () => {
  const editor = new SkeletonEditor([target(1)], {
    targets: [{ id: 1, tips: [], unusable: true }],
  });
  expect(said(editor)).toEqual([{ unusable: true }]);
  editor.undo();
  expect(said(editor)).toEqual([{}]);
  expect(editor.answer().targets[0].tips).toEqual(target(1).suggested);
});

test("a target that is not asked for is passed over, and gets a vote only if it is edited", () => {
  const unasked = { is_asked: false };
  const editor = new SkeletonEditor([target(1, unasked), target(2), target(3, unasked)]);
  expect([editor.active, editor.prepareToSubmit()]).toEqual([1, true]);
  expect(said(editor)).toEqual([{ abstains: true }, {}, { abstains: true }]);

  editor.showTarget(2);
  editor.stepLadder(1);
  expect(said(reloaded(editor))).toEqual([{ abstains: true }, {}, {}]);
});

test("a draft that opens on a later target still shows the first before it is submitted", () => {
  const drafted = new SkeletonEditor([target(1), target(2)]);
  drafted.active = 1;
  const editor = reloaded(drafted);
  expect([editor.active, editor.prepareToSubmit(), editor.active]).toEqual([1, false, 0]);
  expect(editor.prepareToSubmit()).toBe(true);
});

test("a click anywhere on a ghost picks its tip, and the ghost goes once it is grown", () => {
  const { suggested } = target(1);
  const [tip] = without(VECTORS.rough.axis.ladders.autoske.pool, suggested);
  const editor = new SkeletonEditor([target(1, { ghosts: [tip] })]);
  const { geometry, skeleton, ghosts } = editor.target;
  expect(ghosts[0].segments.length).toBeGreaterThan(0);
  for (const segment of ghosts[0].segments) {
    const [from, to] = geometry.lines[segment].corners;
    const point = { ...from, x: (from.x + to.x) / 2, y: (from.y + to.y) / 2 };
    expect(pickAt(geometry, skeleton, point, 0.2, ghosts)).toEqual({ tip });
  }

  editor.grow(tip);
  expect(editor.target.ghosts).toEqual([]);
  expect(ghosts[0].segments.every((segment) => editor.target.skeleton.kept[segment])).toBe(true);
});
