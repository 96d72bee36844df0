/** A skeleton as it is drawn: a style for each segment, and marks on nodes. */

import { keptRoute } from "../../network/model/crossingRoutes";
import type { HalfEdge } from "../../network/model/halfEdges";
import { branchesOf } from "../../network/model/looseParts";
import type { Network } from "../../network/model/network";
import { type Box, boxAround, oppositeCorners } from "../../shared/points";
import type { Skeleton } from "../geometry/skeleton";
import type { DatasetSetup } from "../model/setup";
import type { TargetHistory } from "../model/targetHistory";

/** A label's style is `labelled` plus its index in the dataset's list of labels. */
export const STYLES = { none: 0, cut: 1, ghost: 2, plain: 3, labelled: 4 };
export const ON_A_LOOP = 16;
export const LOOSE = 32;
export const FAULTS = ON_A_LOOP | LOOSE;
export const MARKS = { endpoint: 1, junction: 2, crossing: 4, root: 8, guessedRoot: 16 };

const LONG_RUN = 30; // px
const SHORT_CUT = 4; // px

export interface Scene {
  target: TargetHistory;
  skeleton: Skeleton;
  /** False while a tree's loops and loose parts are still those of the scene before. */
  hasCurrentLoops: boolean;
  styles: Uint8Array;
  marks: Uint8Array;
}

const latest = new WeakMap<TargetHistory, Scene>();

export function sceneOf(target: TargetHistory, setup: DatasetSetup): Scene {
  const earlier = latest.get(target);
  if (earlier?.skeleton === target.skeleton && (earlier.hasCurrentLoops || target.isStale))
    return earlier;
  const scene = compose(target, setup, earlier);
  latest.set(target, scene);
  return scene;
}

/** The box around all that differs between two scenes of one target. */
export function differenceOf(before: Scene, after: Scene): Box {
  const { axis, lines } = after.target.geometry;
  const points = [
    ...axis.nodes.filter((_, node) => before.marks[node] !== after.marks[node]),
    ...lines
      .filter((_, at) => before.styles[at] !== after.styles[at])
      .flatMap(({ box }) => oppositeCorners(box)),
  ];
  return boxAround(points.length ? points : axis.nodes.slice(0, 1));
}

function compose(target: TargetHistory, setup: DatasetSetup, earlier?: Scene): Scene {
  const { axis, kept, tips, junctions, markup } = target.skeleton;
  const styles = kept.map((isKept) => isKept * STYLES.plain);
  const marks = new Uint8Array(axis.nodes.length);
  const mark = (nodes: readonly number[], as: number) => {
    for (const node of nodes) marks[node] |= as;
  };
  mark(tips, MARKS.endpoint);
  mark([...junctions, ...markup.breaks], MARKS.junction);
  const hasCurrentLoops = setup.structure !== "tree" || !target.isStale;
  const scene = { target, skeleton: target.skeleton, hasCurrentLoops, styles, marks };
  for (const segment of target.ghosts.flatMap((ghost) => ghost.segments))
    styles[segment] = STYLES.ghost;
  if (setup.structure === "shape") return scene;

  const isReached = (node: number) => axis.incident[node].some(({ segment }) => kept[segment]);
  for (const cut of markup.cuts) {
    styles[cut] = STYLES.cut;
    // So short a gap would look like a join, and gets a crossing's ring.
    const ends = axis.stored.ends[cut];
    if (axis.steps(cut) <= SHORT_CUT && ends.every(isReached)) mark([ends[0]], MARKS.crossing);
  }
  for (const [label, segments] of Object.entries(markup.labels)) {
    for (const segment of segments) styles[segment] = STYLES.labelled + setup.labels.indexOf(label);
  }
  if (!hasCurrentLoops) {
    earlier?.styles.forEach((style, segment) => {
      if (kept[segment]) styles[segment] |= style & FAULTS;
    });
    mark(markup.roots, MARKS.root);
  } else if (setup.structure === "tree") {
    markTree(target.network, scene);
  }
  // A crossing gets one ring. If its strands share a long run, each end of the run gets one.
  for (const { nodes, shared } of markup.crossings.flatMap(
    (pair) => keptRoute(axis, kept, pair) ?? [],
  )) {
    const length = shared.reduce((sum, [segment]) => sum + axis.steps(segment), 0);
    const ends = length > LONG_RUN ? [nodes[0], nodes[nodes.length - 1]] : [Math.min(...nodes)];
    mark(ends, MARKS.crossing);
  }
  return scene;
}

function markTree(network: Network, { styles, marks }: Scene): void {
  const { graph } = network;
  const flag = (branches: HalfEdge[], fault: number) => {
    for (const { steps } of branches) for (const [segment] of steps) styles[segment] |= fault;
  };
  flag(network.loops.branches, ON_A_LOOP);
  const loose = new Set(network.looseParts);
  for (const part of network.parts) {
    if (loose.has(part)) flag(branchesOf(graph, part), LOOSE);
    else
      marks[graph.axisNodeOf(network.rootOf(part))] |=
        part.root === undefined ? MARKS.guessedRoot : MARKS.root;
  }
}
