/** A skeleton as it is drawn: a style for each segment, and marks on nodes. */

import type { TargetHistory } from "../model/history";
import { type Box, boxAround, type ShapePoint } from "../model/points";
import type { Setup } from "../model/setup";
import type { Skeleton } from "../model/skeleton";

/** A label's style is `labelled` plus its place in the dataset's list. */
export const STYLES = { none: 0, cut: 1, plain: 2, labelled: 3 };
export const ON_A_LOOP = 16;
export const MARKS = { endpoint: 1, junction: 2, crossing: 4, root: 8 };

const LONG_RUN = 30; // px

export interface Scene {
  target: TargetHistory;
  styles: Uint8Array;
  marks: Uint8Array;
}

const scenes = new WeakMap<Skeleton, Scene>();

export function sceneOf(target: TargetHistory, setup: Setup): Scene {
  const scene = scenes.get(target.skeleton) ?? compose(target, setup);
  scenes.set(target.skeleton, scene);
  return scene;
}

/** Round all that differs between two scenes of one target. */
export function differenceOf(before: Scene, after: Scene): Box {
  const { axis, lines } = after.target.geometry;
  const points = axis.nodes.filter((_, node) => before.marks[node] !== after.marks[node]);
  lines.forEach(({ box }, segment) => {
    if (before.styles[segment] === after.styles[segment]) return;
    points.push(
      { x: box.left, y: box.top } as ShapePoint,
      { x: box.right, y: box.bottom } as ShapePoint,
    );
  });
  return boxAround(points.length ? points : axis.nodes.slice(0, 1));
}

function compose(target: TargetHistory, setup: Setup): Scene {
  const { axis, kept, tips, junctions, markup } = target.skeleton;
  const styles = kept.map((isKept) => isKept * STYLES.plain);
  const marks = new Uint8Array(axis.nodes.length);
  const mark = (nodes: readonly number[], as: number) => {
    for (const node of nodes) marks[node] |= as;
  };
  mark(tips, MARKS.endpoint);
  mark(junctions, MARKS.junction);
  if (setup.structure === "shape") return { target, styles, marks };

  for (const cut of markup.cuts) styles[cut] = STYLES.cut;
  for (const [label, segments] of Object.entries(markup.labels)) {
    for (const segment of segments) styles[segment] = STYLES.labelled + setup.labels.indexOf(label);
  }
  const { network } = target;
  for (const { steps } of setup.structure === "tree" ? network.loops.branches : []) {
    for (const [segment] of steps) styles[segment] |= ON_A_LOOP;
  }
  // One ring for a place, and a second only where its strands part again, some way on.
  for (const { nodes, shared } of network.graph.routes) {
    const length = shared.reduce((sum, [segment]) => sum + axis.steps(segment), 0);
    const ends = length > LONG_RUN ? [nodes[0], nodes[nodes.length - 1]] : [Math.min(...nodes)];
    mark(ends, MARKS.crossing);
  }
  mark(markup.roots, MARKS.root);
  return { target, styles, marks };
}
