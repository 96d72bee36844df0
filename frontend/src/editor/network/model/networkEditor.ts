/** The editor for a network or a tree: it also cuts loops, and marks crossings, roots and labels. */

import type { Edit } from "../../pruning/model/edits";
import type { Markup } from "../../pruning/model/markup";
import { Editor } from "../../pruning/model/skeletonEditor";
import { type Box, contains } from "../../shared/points";
import { type Place, placeAt } from "./junctions";
import { labelling, passing, restoring, rooting } from "./markupEdits";
import type { Strand } from "./strands";

const WARMING = 12;

export class NetworkEditor extends Editor {
  /** The junction or the endpoint that a key, or the last tap, has chosen. */
  place?: number;
  private read?: { skeleton: object; node: number; place: Place };
  private readonly walked = this.targets.map(() => -1);

  /** Reads a few places and strands ahead, since code that runs for the first time is slow. */
  constructor(...given: ConstructorParameters<typeof Editor>) {
    super(...given);
    const { skeleton, network } = this.target;
    for (const node of skeleton.junctions.slice(0, WARMING)) {
      const strand = network.strandAt(placeAt(skeleton, node).arms[0]);
      if (strand) network.gaugeOf(strand);
    }
  }

  get isTree(): boolean {
    return this.setup.structure === "tree";
  }

  /** The one under the pointer, or else `place`. */
  get pointedNode(): number | undefined {
    return this.hover && "node" in this.hover ? this.hover.node : this.place;
  }

  /** How the strands are read at the junction that is pointed at. */
  get pointedPlace(): Place | undefined {
    const [node, { skeleton }] = [this.pointedNode, this.target];
    if (node === undefined || node < skeleton.axis.tipCount) return undefined;
    if (this.read?.node !== node || this.read.skeleton !== skeleton) {
      this.read = { skeleton, node, place: placeAt(skeleton, node) };
    }
    return this.read.place;
  }

  get strandsAtPlace(): Strand[] {
    const { network } = this.target;
    return [
      ...new Set(this.pointedPlace?.arms.flatMap((segment) => network.strandAt(segment) ?? [])),
    ];
  }

  /** The doubtful places that the walk has come to, and how many there are. */
  get walk(): { done: number; count: number } {
    const count = this.target.target.doubts.length;
    return { done: Math.min(this.walked[this.active] + 1, count), count };
  }

  /** Through the doubtful places, the least sure first, and then the loops that a tree has left. */
  walkOn(direction: -1 | 1): number | undefined {
    const { target, network } = this.target;
    const loops = this.isTree ? network.loops.closing : [];
    const places = [...target.doubts, ...loops.map(({ end }) => network.graph.placeOf(end))];
    const from = this.walked[this.active];
    this.walked[this.active] =
      from + direction < 0 ? places.length - 1 : (from + direction) % (places.length || 1);
    this.choosePlace(places[this.walked[this.active]]);
    return this.place;
  }

  /** Round the junctions, or the endpoints, that are in sight. */
  stepPlace(kind: "places" | "tips", direction: -1 | 1, sight: Box): void {
    const { skeleton } = this.target;
    const nodes = skeleton[kind].filter((node) => contains(sight, skeleton.axis.nodes[node]));
    this.choosePlace(this.nodeAfter(nodes, this.place, direction));
  }

  /** Gives a junction its next reading, or makes an endpoint its tree's root. */
  changePlace(node = this.pointedNode): void {
    if (node === undefined) return;
    this.choosePlace(node);
    const { target } = this;
    const { skeleton } = target;
    const isNewRoot =
      this.isTree && skeleton.tips.includes(node) && !skeleton.markup.roots.includes(node);
    this.mark(
      this.pointedPlace?.next ??
        (isNewRoot ? rooting(target.network.graph, skeleton.markup, node) : undefined),
    );
    this.choosePlace(node);
  }

  restore(segment: number): void {
    this.mark(restoring(this.target.skeleton, this.target.state.markup, segment));
  }

  /** Makes the two selected branches one strand. */
  pass(): void {
    const { skeleton, state } = this.target;
    const markup = this.selection.length === 2 && passing(skeleton, state.markup, this.selection);
    if (markup) this.mark(markup);
    else this.refuse("two-branches");
  }

  label(index: number): void {
    const [label, strands] = [this.setup.labels[index], this.pointedStrands];
    if (label === undefined) return;
    if (strands.length) this.mark(labelling(this.target.state.markup, strands, label));
    else this.refuse("no-strand");
  }

  protected override pendingEdit(): Edit | undefined {
    const { hover, target } = this;
    if (!hover || !("cut" in hover) || this.isMarking) return super.pendingEdit();
    return {
      add: [],
      remove: [],
      markup: restoring(target.skeleton, target.state.markup, hover.cut),
    };
  }

  protected override forgetPending(): void {
    super.forgetPending();
    this.place = undefined;
  }

  choosePlace(node: number | undefined): void {
    this.forgetPending();
    this.place = node;
    this.refresh();
  }

  private mark(markup: Markup | undefined): void {
    if (markup) this.apply({ add: [], remove: [], markup });
  }

  private refuse(obstacle: "two-branches" | "no-strand"): void {
    this.obstacle = obstacle;
    this.notify();
  }
}
