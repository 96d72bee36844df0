/** Where a person should look to open a tree's loops, and to give its loose parts a parent. */

import { sorted } from "../../pruning/geometry/axis";
import { type Markup, pairKey, sortedPairs } from "../../pruning/model/markup";
import { keptRoute } from "./crossingRoutes";
import type { HalfEdge } from "./halfEdges";
import { branchesOf } from "./looseParts";
import type { Network } from "./network";

const MAX_TRIED = 40; // places; each takes a graph of its own

/**
 * One node for each place. `likely` lists nodes that are preferred where several would do, such as
 * those that the person has changed.
 */
export function faultPlaces(network: Network, suggested: Markup, likely: number[]): number[] {
  const best = (nodes: number[]) => likely.find((node) => nodes.includes(node)) ?? nodes[0];
  const loose = network.looseParts.map((part) => {
    const branches = branchesOf(network.graph, part);
    const [contacts, nodes] = [contactsOf(network, branches), axisNodesOf(branches)];
    return best(contacts.length ? contacts : [...nodes]);
  });
  return sorted([...loopPlaces(network, suggested, best), ...loose]);
}

/** A loop was closed where putting back the suggested crossings or cuts would open it again. */
function loopPlaces(network: Network, suggested: Markup, best: (nodes: number[]) => number) {
  const { axis, kept, markup, branchOf } = network.skeleton;
  const onLoops = axisNodesOf(network.loops.branches);
  type Lost = Pick<Markup, "crossings" | "cuts">;
  const lostAt = new Map<number, Lost>();
  const lostAmong = (nodes: number[] = []) => {
    if (!nodes.some((node) => onLoops.has(node))) return undefined;
    const place = best(nodes);
    if (!lostAt.has(place)) lostAt.set(place, { crossings: [], cuts: [] });
    return lostAt.get(place);
  };
  const present = new Set(markup.crossings.map(pairKey));
  for (const pair of suggested.crossings)
    if (!present.has(pairKey(pair)))
      lostAmong(keptRoute(axis, kept, pair)?.nodes)?.crossings.push(pair);
  for (const cut of suggested.cuts) lostAmong(branchOf[cut]?.ends)?.cuts.push(cut);

  const restored = (places: [number, Lost][]) =>
    network.withMarkup({
      ...markup,
      crossings: sortedPairs([...markup.crossings, ...places.flatMap(([, at]) => at.crossings)]),
      cuts: sorted([...markup.cuts, ...places.flatMap(([, at]) => at.cuts)]),
    });
  const closers = [...lostAt]
    .slice(0, MAX_TRIED)
    .filter((place) => restored([place]).loops.closing.length < network.loops.closing.length);
  const { graph, loops } = restored(closers);
  return [
    ...closers.map(([node]) => node),
    ...loops.closing.map(({ end }) => graph.axisNodeOf(end)),
  ];
}

/** The nodes at which the branches meet the rest of the skeleton, or a cut. */
function contactsOf({ skeleton: { axis, kept } }: Network, branches: HalfEdge[]): number[] {
  const inside = new Set(branches.flatMap(({ ownSegments }) => ownSegments));
  return [...axisNodesOf(branches)].filter((node) =>
    axis.incident[node].some(({ segment: s }) => (kept[s] || axis.fixed[s]) && !inside.has(s)),
  );
}

function axisNodesOf(branches: HalfEdge[]): Set<number> {
  return new Set(
    branches.flatMap(({ axis, steps }) => steps.flatMap(([segment]) => axis.stored.ends[segment])),
  );
}
