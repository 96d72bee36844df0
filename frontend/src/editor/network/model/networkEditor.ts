/** The editor for a network or a tree: it also cuts loops, and marks crossings, roots and labels. */

import type { Branch, Skeleton } from "../../pruning/geometry/skeleton";
import type { Edit, Obstacle } from "../../pruning/model/edits";
import { fullMarkup, type Markup } from "../../pruning/model/markup";
import { nextInCycle } from "../../pruning/model/nextInCycle";
import type { ChosenNode } from "../../pruning/model/picking";
import { SkeletonEditor } from "../../pruning/model/skeletonEditor";
import type { TargetHistory } from "../../pruning/model/targetHistory";
import { type Box, contains } from "../../shared/points";
import { faultPlaces } from "./faultPlaces";
import { type Junction, junctionAt } from "./junctions";
import {
  cutAround,
  withCutRestored,
  withLabelToggled,
  withOneStrand,
  withRoot,
} from "./markupEdits";
import { ReadingCycle, wordsFor } from "./readings";
import type { Strand } from "./strands";

const WARM_UP_JUNCTIONS = 12;

/** How far the person has come in one target. */
interface Walk {
  doubt: number;
  /** The node of the last loop or loose part that they went to. */
  fault: number;
  /** The junctions that they have changed, the latest first. */
  changed: number[];
}

export class NetworkEditor extends SkeletonEditor {
  /** The node that a key, or the last tap, has chosen. */
  chosen?: ChosenNode;
  /** The branch that a finger has tapped once, which measures it and does not select it. */
  tapped?: Branch;
  private cachedJunction?: { skeleton: Skeleton; junction: Junction };
  /** It goes on for as long as the skeleton is the one that it last made. */
  private cycle?: { skeleton: Skeleton; readings: ReadingCycle };
  private readonly walks = this.targets.map((): Walk => ({ doubt: -1, fault: -1, changed: [] }));
  private readonly warnedOf = new WeakSet<Skeleton>();

  /**
   * Reads a few junctions and strands at once, because code is slow the first time that it runs.
   */
  constructor(...given: ConstructorParameters<typeof SkeletonEditor>) {
    super(...given);
    const { skeleton, network } = this.target;
    for (const node of skeleton.junctions.slice(0, WARM_UP_JUNCTIONS)) {
      const strand = network.strandAt(junctionAt(skeleton, node).arms[0].steps[0][0]);
      if (strand) network.sizeOf(strand);
    }
  }

  get isTree(): boolean {
    return this.setup.structure === "tree";
  }

  /** The node under the pointer, or else the chosen one. */
  get pointed(): ChosenNode | undefined {
    return this.hover && "node" in this.hover ? this.hover : this.chosen;
  }

  get pointedJunction(): Junction | undefined {
    const [{ pointed }, { skeleton }] = [this, this.target];
    if (!pointed || pointed.isForRoot || pointed.node < skeleton.axis.tipCount) return undefined;
    const cached = this.cachedJunction;
    if (cached?.junction.node === pointed.node && cached.skeleton === skeleton)
      return cached.junction;
    const junction = junctionAt(skeleton, pointed.node, this.target.target.markup.cuts);
    this.cachedJunction = { skeleton, junction };
    return junction;
  }

  /** What the skeleton says of the junction that is pointed at. */
  get readingWords(): string | undefined {
    const [junction, { target }] = [this.pointedJunction, this];
    const network = target.isStale ? undefined : target.network;
    return junction && wordsFor(junction, junction.readingIn(target.skeleton.markup), network);
  }

  override get pointedStrands(): Strand[] {
    const strand = this.tapped && this.target.network.strandAt(this.tapped.segments[0]);
    return strand && !this.hover && !this.isMarking ? [strand] : super.pointedStrands;
  }

  get strandsAtJunction(): Strand[] {
    const { network, skeleton } = this.target;
    const arms = this.pointedJunction?.arms ?? [];
    // A short cut may lie between the junction and a strand that ends there.
    const firstKept = arms.flatMap(({ steps }) => steps.find(([s]) => skeleton.kept[s])?.[0] ?? []);
    return [...new Set(firstKept.flatMap((segment) => network.strandAt(segment) ?? []))];
  }

  /** How many doubts the person has visited, and how many there are. */
  get doubtProgress(): { done: number; count: number } {
    const count = this.target.target.doubts.length;
    return { done: Math.min(this.walks[this.active].doubt + 1, count), count };
  }

  /** Also stops once at each tree that has loops or loose parts, to say so. */
  override prepareToSubmit(): boolean {
    if (!super.prepareToSubmit()) return false;
    const isFaulty = (target: TargetHistory) =>
      !(target.objection || target.abstains || this.warnedOf.has(target.skeleton)) &&
      target.network.faultCount > 0;
    const index = this.isTree ? this.targets.findIndex(isFaulty) : -1;
    if (index < 0) return true;
    this.showTarget(index);
    this.warnedOf.add(this.target.skeleton);
    this.reject("not-a-tree");
    return false;
  }

  /**
   * Steps through the doubts, the least certain first. After the last one it goes round a tree's
   * loops and loose parts, until none is left.
   */
  stepDoubt(direction: -1 | 1): number | undefined {
    const [{ doubts, markup }, walk] = [this.target.target, this.walks[this.active]];
    const isPastTheLast = direction > 0 && walk.doubt + 1 >= doubts.length;
    if (isPastTheLast && this.target.network.faultCount) {
      walk.doubt = doubts.length;
      return this.stepFault();
    }
    if (!doubts.length) return undefined;
    const next = isPastTheLast ? 0 : walk.doubt + direction;
    walk.doubt = next < 0 ? doubts.length - 1 : next;
    const node = doubts[walk.doubt];
    const isTip = node < this.target.skeleton.axis.tipCount;
    this.chooseNode(node, this.isTree && (isTip || Boolean(markup.roots?.includes(node))));
    return node;
  }

  /** Goes to the next place that closes a loop, or at which a part has come loose. */
  stepFault(): number | undefined {
    const [{ network, target }, walk] = [this.target, this.walks[this.active]];
    if (!network.faultCount) return undefined;
    const likely = [...walk.changed, ...target.doubts];
    const places = faultPlaces(network, fullMarkup(target.markup), likely);
    walk.fault = places.find((node) => node > walk.fault) ?? places[0];
    this.chooseNode(walk.fault, walk.fault < network.skeleton.axis.tipCount);
    return walk.fault;
  }

  /** Steps round the junctions in view or, for a root, the endpoints and then all other nodes. */
  stepNode(isForRoot: boolean, direction: -1 | 1, visibleBox: Box): void {
    const { skeleton, geometry } = this.target;
    const { axis } = skeleton;
    const junctions = new Set(skeleton.editableJunctions);
    const nodes = (isForRoot ? skeleton.nodes : [...junctions]).filter((node) =>
      contains(visibleBox, axis.nodes[node]),
    );
    const position = (node: number) =>
      (node < axis.tipCount ? 0 : junctions.has(node) ? 1 : 2) + geometry.bearing(node);
    this.chooseNode(nextInCycle(nodes, position, this.chosen?.node, direction), isForRoot);
  }

  /** Points at the next cut branch, and so previews putting it back. Those in view come first. */
  pointAtNextCut(visibleBox: Box): number | undefined {
    const { skeleton, geometry } = this.target;
    const [seen, cuts] = [new Set<number>(), [] as number[]];
    for (const cut of skeleton.markup.cuts) {
      if (seen.has(cut)) continue;
      cuts.push(cut);
      for (const segment of cutAround(skeleton, cut)) seen.add(segment);
    }
    const nodeOf = (cut: number) => skeleton.axis.stored.ends[cut][0];
    const inView = cuts.filter((cut) => contains(visibleBox, skeleton.axis.nodes[nodeOf(cut)]));
    const position = (cut: number) => geometry.bearing(nodeOf(cut));
    const cut = nextInCycle(inView.length ? inView : cuts, position, this.pointedCut, 1);
    if (cut === undefined) return undefined;
    this.cancel();
    this.point({ cut });
    return nodeOf(cut);
  }

  get pointedCut(): number | undefined {
    return this.hover && "cut" in this.hover ? this.hover.cut : undefined;
  }

  /** The first tap on a branch measures its strand, and the second selects the branch. */
  tap(branch: Branch): void {
    if (branch === this.tapped || this.isMarking) {
      this.tapped = undefined;
      this.select(branch, { toggle: true });
    } else {
      this.forgetPending();
      this.tapped = branch;
      this.refresh();
    }
  }

  /** Gives a junction its next reading, or makes a node its tree's root. */
  changeNode(chosen = this.pointed): void {
    if (!chosen) return;
    const { node, isForRoot } = chosen;
    this.chooseNode(node, isForRoot);
    const { target, pointedJunction } = this;
    const { skeleton } = target;
    if (pointedJunction) this.readAnew(pointedJunction);
    else if (isForRoot && skeleton.nodes.includes(node) && !target.network.isRoot(node))
      this.applyMarkup(withRoot(target.network, skeleton.markup, node));
    this.chooseNode(node, isForRoot);
  }

  restore(segment: number): void {
    this.applyMarkup(withCutRestored(this.target.skeleton, this.target.state.markup, segment));
  }

  /** Makes the two selected branches one strand. */
  joinSelection(): void {
    const { network, state } = this.target;
    const result =
      this.selection.length === 2
        ? withOneStrand(network, state.markup, this.selection, this.setup.strands_cross)
        : "two-branches";
    if (typeof result === "string") this.reject(result);
    else this.applyMarkup(result);
  }

  label(index: number): void {
    const [label, strands] = [this.setup.labels[index], this.pointedStrands];
    if (label === undefined) return;
    if (!strands.length) {
      this.reject("no-strand");
      return;
    }
    const pointed = this.hover && "branch" in this.hover ? this.hover.branch : undefined;
    this.applyMarkup(withLabelToggled(this.target.state.markup, strands, label));
    // The pointer is still on the strand, so another key can correct the label.
    const branch = pointed && this.target.skeleton.branchOf[pointed.segments[0]];
    if (branch) this.point({ branch });
  }

  protected override pendingEdit(): Edit | undefined {
    const { hover, target } = this;
    if (!hover || !("cut" in hover) || this.isMarking) return super.pendingEdit();
    return {
      add: [],
      remove: [],
      markup: withCutRestored(target.skeleton, target.state.markup, hover.cut),
    };
  }

  protected override forgetPending(): void {
    super.forgetPending();
    this.chosen = this.tapped = undefined;
  }

  chooseNode(node: number | undefined, isForRoot = false): void {
    this.forgetPending();
    this.chosen = node === undefined ? undefined : { node, isForRoot };
    this.refresh();
  }

  private readAnew(junction: Junction): void {
    const [{ target }, cycle, walk] = [this, this.cycle, this.walks[this.active]];
    const goesOn =
      cycle?.skeleton === target.skeleton && cycle.readings.junction.node === junction.node;
    const readings = goesOn ? cycle.readings : new ReadingCycle(junction, target, this.setup);
    if (readings.hasChoice) this.applyMarkup(readings.next());
    this.cycle = { skeleton: target.skeleton, readings };
    walk.changed = [...new Set([junction.node, ...walk.changed])];
  }

  private applyMarkup(markup: Markup): void {
    this.apply({ add: [], remove: [], markup });
  }

  private reject(obstacle: Obstacle): void {
    this.obstacle = obstacle;
    this.notify();
  }
}
