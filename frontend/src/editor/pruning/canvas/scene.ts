/** A skeleton as it is drawn: a style for each segment, and marks on nodes. */

import { keptRoute } from "../../network/model/crossingRoutes";
import { type Box, boxAround, oppositeCorners } from "../../shared/points";
import type { Skeleton } from "../geometry/skeleton";
import type { DatasetSetup } from "../model/setup";
import type { TargetHistory } from "../model/targetHistory";

/** A label's style is `labelled` plus its index in the dataset's list of labels. */
export const STYLES = { none: 0, cut: 1, ghost: 2, plain: 3, labelled: 4 };
export const ON_A_LOOP = 16;
export const MARKS = { endpoint: 1, junction: 2, crossing: 4, root: 8 };

const LONG_RUN = 30; // px

export interface Scene {
  target: TargetHistory;
  skeleton: Skeleton;
  /** False while a tree's loops are still those of the scene before. */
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
  mark(junctions, MARKS.junction);
  const hasCurrentLoops = setup.structure !== "tree" || !target.isStale;
  const scene = { target, skeleton: target.skeleton, hasCurrentLoops, styles, marks };
  for (const segment of target.ghosts.flatMap((ghost) => ghost.segments))
    styles[segment] = STYLES.ghost;
  if (setup.structure === "shape") return scene;

  for (const cut of markup.cuts) styles[cut] = STYLES.cut;
  for (const [label, segments] of Object.entries(markup.labels)) {
    for (const segment of segments) styles[segment] = STYLES.labelled + setup.labels.indexOf(label);
  }
  if (!hasCurrentLoops) {
    earlier?.styles.forEach((style, segment) => {
      if (kept[segment]) styles[segment] |= style & ON_A_LOOP;
    });
  } else if (setup.structure === "tree") {
    for (const { steps } of target.network.loops.branches) {
      for (const [segment] of steps) styles[segment] |= ON_A_LOOP;
    }
  }
  // A crossing gets one ring. If its strands share a long run, each end of the run gets one.
  for (const { nodes, shared } of markup.crossings.flatMap(
    (pair) => keptRoute(axis, kept, pair) ?? [],
  )) {
    const length = shared.reduce((sum, [segment]) => sum + axis.steps(segment), 0);
    const ends = length > LONG_RUN ? [nodes[0], nodes[nodes.length - 1]] : [Math.min(...nodes)];
    mark(ends, MARKS.crossing);
  }
  mark(markup.roots, MARKS.root);
  return scene;
}
