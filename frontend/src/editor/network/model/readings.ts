/** The readings of a junction, in the order in which they are offered, and their words. */

import { sorted, without } from "../../pruning/geometry/axis";
import { Skeleton } from "../../pruning/geometry/skeleton";
import { fullMarkup, type Markup, sortedPairs } from "../../pruning/model/markup";
import type { DatasetSetup } from "../../pruning/model/setup";
import type { TargetHistory } from "../../pruning/model/targetHistory";
import { routeOf, segmentsOf } from "./crossingRoutes";
import { type HalfEdge, pairOfFirst, pairsOf } from "./halfEdges";
import {
  directionsOf,
  endingWords,
  JOINED,
  type Junction,
  MAX_ARMS,
  type Reading,
  TOUCH,
} from "./junctions";
import type { Network } from "./network";

const JOIN = "The strands join here";

/** Says what the markup makes of the junction. Only a `network` tells which strand continues. */
export function wordsFor(junction: Junction, reading: Reading, network?: Network): string {
  if (!isJoined(reading)) {
    const key = keyOf({ ...reading, continuations: [], breaks: [] });
    const known = junction.separations.find((each) => keyOf(each) === key);
    return (
      known?.words ??
      [...cutWords(junction, reading), ...passingWords(junction, reading)].join(". ")
    );
  }
  return network ? joinedWords(junction, network, network.pairsAt(junction.node)) : JOIN;
}

/**
 * Goes round a junction's readings, starting after the one that the skeleton has. Readings, and the
 * networks that some of them need, are worked out only as they are reached.
 */
export class ReadingCycle {
  private readonly skeleton: Skeleton;
  private readonly found: Reading[] = [];
  private readonly rest: Iterator<Reading>;
  private readonly networks = new Map<string, Network>();
  private index = 0;

  constructor(
    readonly junction: Junction,
    private readonly target: TargetHistory,
    private readonly setup: DatasetSetup,
  ) {
    this.skeleton = target.skeleton;
    const present = junction.readingIn(this.skeleton.markup);
    if (!target.isStale) this.networks.set(keyOf(present), target.network);
    this.rest = this.distinct(junction.readingIn(fullMarkup(target.target.markup)));
    for (let at = this.at(0); at && !this.isSame(at, present); ) at = this.at(++this.index);
  }

  /** Whether the junction can be read in another way than it is. */
  get hasChoice(): boolean {
    return this.index > 0 || this.at(1) !== undefined;
  }

  next(): Markup {
    this.index = this.at(this.index + 1) ? this.index + 1 : 0;
    return this.markupWith(this.found[this.index]);
  }

  private at(index: number): Reading | undefined {
    while (this.found.length <= index) {
      const { done, value } = this.rest.next();
      if (done) break;
      this.found.push(value);
    }
    return this.found[index];
  }

  private *distinct(suggested: Reading): Generator<Reading> {
    for (const reading of this.candidates(suggested))
      if (!this.losesRoot(reading) && !this.found.some((other) => this.isSame(other, reading)))
        yield reading;
  }

  /** A reading that leaves a part loose comes last: it is right only where two trees meet. */
  private *candidates(suggested: Reading): Generator<Reading> {
    const { junction, setup, target } = this;
    yield suggested;
    yield JOINED;
    const isTree = setup.structure === "tree";
    const rootless = (reading: Reading) => this.networkWith(reading).rootlessCount;
    const loosens = (reading: Reading) =>
      isTree && rootless(reading) > Math.min(rootless(suggested), rootless(JOINED));
    const last: Reading[] = [];
    for (const reading of junction.separations) {
      if (reading.crossings.length && !setup.strands_cross) continue;
      // On a large axis, a network for each reading would hold up the key.
      const isTried = !target.isLarge || reading.sharesTip;
      if ((isTree && !junction.isOnLoop) || (isTried && loosens(reading))) last.push(reading);
      else yield reading;
    }
    yield* forksOf(junction, this.networkWith(JOINED));
    for (const reading of last) if (!reading.sharesTip || !loosens(reading)) yield reading;
  }

  /** Whether every strand would pass over a root, which would then be in no part at all. */
  private losesRoot(reading: Reading): boolean {
    const { axis, markup } = this.skeleton;
    const passed = [
      ...reading.crossings.flatMap((pair) => routeOf(axis, pair)?.nodes ?? []),
      ...reading.cuts.flatMap((cut) => axis.stored.ends[cut]),
    ];
    const roots = markup.roots.filter((root) => passed.includes(root));
    return roots.some((root) => !this.networkWith(reading).partAt(root));
  }

  /** Two readings are the same if a person would be told the same of them. */
  private isSame(one: Reading, other: Reading): boolean {
    if (keyOf(one) === keyOf(other)) return true;
    if (isJoined(one) !== isJoined(other)) return false;
    const wordsOf = (reading: Reading) =>
      reading.words ??
      wordsFor(this.junction, reading, isJoined(reading) ? this.networkWith(reading) : undefined);
    return wordsOf(one) === wordsOf(other);
  }

  private networkWith(reading: Reading): Network {
    const { axis, tips } = this.skeleton;
    const network =
      this.networks.get(keyOf(reading)) ??
      this.target.networkOf(new Skeleton(axis, tips, this.markupWith(reading)));
    this.networks.set(keyOf(reading), network);
    return network;
  }

  private markupWith(reading: Reading): Markup {
    const { markup } = this.skeleton;
    const here = this.junction.readingIn(markup);
    const replaced = (set: "crossings" | "continuations") =>
      sortedPairs([...markup[set].filter((pair) => !here[set].includes(pair)), ...reading[set]]);
    return {
      ...markup,
      crossings: replaced("crossings"),
      continuations: replaced("continuations"),
      cuts: sorted([...without(markup.cuts, here.cuts), ...reading.cuts]),
      breaks: sorted([...without(markup.breaks, here.breaks), ...reading.breaks]),
    };
  }
}

const isJoined = ({ crossings, cuts }: Reading) => !crossings.length && !cuts.length;

function keyOf({ crossings, cuts, continuations, breaks }: Reading): string {
  return JSON.stringify([crossings, cuts, continuations, breaks]);
}

/** The readings in which the strands join: one for each arm that could continue, then none. */
function forksOf(junction: Junction, joined: Network): Reading[] {
  const { node } = junction;
  const arms = joined.graph.outgoing[node] ?? [];
  if (arms.length < 2 || joined.isRoot(node)) return [];
  let pairs = arms.length > MAX_ARMS ? [] : pairsOf(arms);
  if (joined.isTree) {
    const towardsRoot = joined.pairsAt(node)[0]?.[0];
    const leaving = arms.filter((arm) => joined.strandThrough(arm).halfEdges.includes(arm));
    pairs = towardsRoot ? leaving.map((arm) => [towardsRoot, arm]) : [];
  }
  const continuing = pairs
    .filter(([one, other]) => one.steps[0][0] !== other.steps[0][0])
    .map((pair) => ({
      ...JOINED,
      words: joinedWords(junction, joined, [pair]),
      continuations: [pairOfFirst(pair)],
    }));
  return [...continuing, { ...JOINED, words: joinedWords(junction, joined, []), breaks: [node] }];
}

function joinedWords(junction: Junction, network: Network, pairs: [HalfEdge, HalfEdge][]): string {
  const { node, nodeArms } = junction;
  if (network.isRoot(node)) return "The strands start here, at the root";
  // Cuts may have left fewer arms than the junction has.
  const armCount = network.graph.outgoing[node]?.length ?? 0;
  if (armCount === 1) return "A strand ends here";
  if (armCount < 3) {
    const isBroken = !pairs.length && armCount === 2;
    return isBroken ? "One strand ends here, and another begins" : "No strand starts or ends here";
  }
  if (!pairs.length) return `${JOIN}, and none continues`;
  const directions = directionsOf(nodeArms);
  const runs = pairs.map((pair) => pair.map(({ steps }) => directions.get(steps[0][0])));
  const listed = runs.map(([from, to]) => `from the ${from} to the ${to}`).join(", and one ");
  return `${JOIN}. One continues ${listed}`;
}

/** The sentences for cuts that are none of the usual readings. */
function cutWords({ nodeArms }: Junction, { cuts }: Reading): string[] {
  const directions = directionsOf(nodeArms);
  const sentences = nodeArms
    .filter(({ steps }) => cuts.includes(steps[0][0]))
    .map(({ steps }) =>
      steps.every(([segment]) => cuts.includes(segment))
        ? `The branch to the ${directions.get(steps[0][0])} is cut`
        : endingWords(directions.get(steps[0][0])),
    );
  return cuts.length && !sentences.length ? [TOUCH] : sentences;
}

/** The sentence for crossings that are none of the usual readings, such as long overlaps. */
function passingWords({ axis, arms }: Junction, { crossings }: Reading): string[] {
  if (!crossings.length) return [];
  const directions = directionsOf(arms);
  const ends = crossings
    .flatMap((pair) => routeOf(axis, pair) ?? [])
    .map((route) => segmentsOf(route).flatMap((segment) => directions.get(segment) ?? []))
    .filter(({ length }) => length === 2);
  const runs = [...new Set(ends.map((both) => both.join(" to ")))];
  const subject = runs.length === 1 ? "A strand passes" : "Strands pass";
  return [`${subject} here without joining${runs.length ? `: ${runs.join(", and ")}` : ""}`];
}
