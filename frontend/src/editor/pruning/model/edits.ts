/** What each kind of edit would do to a skeleton. Nothing here changes anything. */

import { type Box, contains } from "../../shared/points";
import { type Axis, sorted, type Tips, without } from "../geometry/axis";
import type { Branch, Skeleton } from "../geometry/skeleton";
import type { Markup } from "./markup";

export type Obstacle =
  | "loop"
  | "last-tips"
  | "too-few-boxed"
  | "last-branch"
  | "two-branches"
  | "no-strand"
  | "no-route"
  | "two-children"
  | "not-a-tree";

/** Tips to add and remove by hand. `obstacle` says why some or all of it cannot be done. */
export interface Edit {
  add: Tips;
  remove: Tips;
  /** The whole new markup, if the edit changes any of it. */
  markup?: Markup;
  obstacle?: Obstacle;
}

const LAST_BRANCH: Edit = { add: [], remove: [], obstacle: "last-branch" };

export function tipsAfter(skeleton: Skeleton, edit: Edit): Tips {
  return sorted([...without(skeleton.tips, edit.remove), ...edit.add]);
}

/**
 * Prunes as many of `branches` as it can, the smallest first. A root in what is pruned moves to
 * where that was attached, so that the rest of its tree keeps its direction.
 */
export function pruneEdit(
  skeleton: Skeleton,
  branches: readonly Branch[],
  markup = skeleton.markup,
): Edit {
  const { axis } = skeleton;
  const sides = branches.flatMap((branch) => sideToRemove(skeleton, branch) ?? []);
  let obstacle: Obstacle | undefined = sides.length < branches.length ? "loop" : undefined;
  const remove = new Set<number>();
  let { roots } = skeleton.markup;
  for (const side of sides.sort((a, b) => a.length - b.length)) {
    if (axis.hasEnough(without(skeleton.tips, [...remove, ...side.tips]))) {
      for (const tip of side.tips) remove.add(tip);
      const others = without(roots, side.nodes);
      if (others.length < roots.length) roots = sorted([...others, side.base]);
    } else {
      obstacle ??= "last-tips";
    }
  }
  const moved = roots !== skeleton.markup.roots && { markup: { ...markup, roots } };
  return { add: [], remove: sorted(remove), obstacle, ...moved };
}

/** In a network, the part of a branch that belongs to a loop is cut, and the rest is pruned. */
export function cutEdit(skeleton: Skeleton, markup: Markup, branches: readonly Branch[]): Edit {
  const { axis } = skeleton;
  const isLooped = ({ segments }: Branch) => segments.some((segment) => axis.fixed[segment]);
  const edit = pruneEdit(
    skeleton,
    branches.filter((branch) => !isLooped(branch)),
    markup,
  );
  const looped = branches.filter(isLooped);
  const isLeft = (whole: Edit) =>
    axis.keptSegments(tipsAfter(skeleton, whole), (whole.markup ?? markup).cuts).includes(1);
  if (!looped.length) return !markup.cuts.length || isLeft(edit) ? edit : LAST_BRANCH;
  const cut = looped.flatMap(({ segments }) => segments.filter((segment) => axis.fixed[segment]));
  const cuts = sorted([...markup.cuts, ...cut]);
  // The tips that hang only from the cut part are removed too. Otherwise another rung would bring
  // them back, unconnected.
  const isCut = new Set(cuts);
  const isOnUncutLoop = (node: number) =>
    axis.incident[node].some(({ segment }) => axis.fixed[segment] && !isCut.has(segment));
  const inner = cut
    .flatMap((segment) => axis.stored.ends[segment])
    .filter((node) => !isOnUncutLoop(node));
  const loopedSegments = new Set(looped.flatMap((branch) => branch.segments));
  const hanging = [...new Set(inner)].flatMap((node) =>
    axis.incident[node]
      .filter(
        ({ segment }) =>
          !axis.fixed[segment] && (loopedSegments.has(segment) || !skeleton.kept[segment]),
      )
      .flatMap(({ segment }) => explore(skeleton, node, segment).tips),
  );
  const whole = {
    ...edit,
    remove: sorted([...edit.remove, ...hanging]),
    markup: { ...(edit.markup ?? markup), cuts },
  };
  return isLeft(whole) ? withRootsMoved(skeleton, whole, looped) : LAST_BRANCH;
}

/** A root of which the cut branches leave nothing moves to the end of one that is still there. */
function withRootsMoved(skeleton: Skeleton, edit: Edit & { markup: Markup }, cut: Branch[]): Edit {
  const { axis } = skeleton;
  const { cuts, roots } = edit.markup;
  const kept = axis.keptSegments(tipsAfter(skeleton, edit), cuts, roots);
  const isLeft = (node: number) => axis.incident[node].some(({ segment }) => kept[segment]);
  const moved = roots.map((root) => {
    const ends = cut.filter(({ ends }) => ends.includes(root)).flatMap(({ ends }) => ends);
    return [root, ...ends].find(isLeft) ?? root;
  });
  return { ...edit, markup: { ...edit.markup, roots: sorted(moved) } };
}

export function growEdit(tip: number): Edit {
  return { add: [tip], remove: [] };
}

/** Keeps the endpoints in `boxes`. A box that holds none takes the best tip of the axis in it. */
export function keepBoxedEdit(skeleton: Skeleton, boxes: readonly Box[]): Edit {
  const { axis, tips } = skeleton;
  const boxed = sorted(
    boxes.flatMap((box) => {
      const inside = (tip: number) => contains(box, axis.nodes[tip]);
      return tips.some(inside) ? tips.filter(inside) : (axis.preferred.find(inside) ?? []);
    }),
  );
  const isBoxed = new Set(boxed);
  const touched = axis.components.filter((part) => part.tips.some((tip) => isBoxed.has(tip)));
  const isShort = (part: (typeof touched)[number]) =>
    part.tips.filter((tip) => isBoxed.has(tip)).length < part.minTips;
  if (touched.every(isShort)) return { add: [], remove: [], obstacle: "too-few-boxed" };
  // A component with no box cannot vanish, so it keeps its two strongest endpoints.
  const current = new Set(tips);
  const add = axis.topUp(
    boxed,
    axis.preferred.filter((tip) => current.has(tip)),
  );
  // Tips that this rung lacks are removed too, or another method would bring them back.
  return { add, remove: without(axis.preferred, add) };
}

interface Side {
  /** All its tips, kept or not, so that no other rung can bring the branch back. */
  tips: number[];
  nodes: number[];
  /** The node that it hangs from, which is not among its nodes. */
  base: number;
  length: number;
  hasLoop: boolean;
}

/**
 * What pruning a branch removes. An end branch is removed alone, and an inner branch takes its
 * smaller side with it. A side that has a loop cannot be removed.
 */
function sideToRemove(skeleton: Skeleton, branch: Branch): Side | undefined {
  const { axis } = skeleton;
  if (axis.fixed[branch.segments[0]]) return undefined;
  const [first, last] = branch.ends;
  const beyondLast = () => explore(skeleton, first, branch.segments[0]);
  const beyondFirst = () => explore(skeleton, last, branch.segments[branch.segments.length - 1]);
  if (isTip(axis, first)) return beyondFirst();
  if (isTip(axis, last)) return beyondLast();
  const sides = [beyondFirst(), beyondLast()].filter((side) => !side.hasLoop);
  return sides.sort((a, b) => a.length - b.length)[0];
}

/** All of the axis that is reached from `node` by way of `segment`. */
function explore({ axis, kept }: Skeleton, node: number, segment: number): Side {
  const side: Side = { tips: [], nodes: [], base: node, length: 0, hasLoop: false };
  const links = axis.incident[node].filter((link) => link.segment === segment);
  for (const link of links) {
    if (axis.fixed[link.segment]) return { ...side, hasLoop: true };
    if (kept[link.segment]) side.length += axis.steps(link.segment);
    side.nodes.push(link.node);
    if (isTip(axis, link.node)) side.tips.push(link.node);
    for (const next of axis.incident[link.node])
      if (next.segment !== link.segment) links.push(next);
  }
  return side;
}

function isTip(axis: Axis, node: number): boolean {
  return node < axis.tipCount;
}
