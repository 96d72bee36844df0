/** The loops and loose parts of a skeleton that should be a tree, as a reviewer sees them. */

import { describeFaults } from "../../../editor/network/model/faultWords";
import type { HalfEdge } from "../../../editor/network/model/halfEdges";
import { branchesOf } from "../../../editor/network/model/looseParts";
import { Network } from "../../../editor/network/model/network";
import { Skeleton } from "../../../editor/pruning/geometry/skeleton";
import type { TargetGeometry } from "../../../editor/pruning/geometry/targetGeometry";
import { type Choice, fullMarkup } from "../../../editor/pruning/model/markup";
import { segmentsPath } from "../../../editor/pruning/pictures/svgPaths";

export interface TreeFaults {
  /** Such as "2 loops and 1 loose part". */
  words: string;
  /** The SVG path of each kind of fault. */
  paths: { loop: string; loose: string };
}

export function treeFaultsOf(geometry: TargetGeometry, choice: Choice): TreeFaults | undefined {
  const skeleton = new Skeleton(geometry.axis, choice.tips, fullMarkup(choice));
  const network = new Network(geometry, skeleton, true, 1);
  if (!network.faultCount) return undefined;
  const pathOf = (branches: HalfEdge[]) =>
    segmentsPath(
      geometry,
      branches.flatMap(({ steps }) => steps.map(([segment]) => segment)),
    );
  const loose = network.looseParts.flatMap((part) => branchesOf(network.graph, part));
  return {
    words: describeFaults(network),
    paths: { loop: pathOf(network.loops.branches), loose: pathOf(loose) },
  };
}
