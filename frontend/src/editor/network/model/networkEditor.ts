/** The editor for a network or a tree: it also cuts loops, and marks crossings, roots and labels. */

import type { Edit } from "../../pruning/model/edits";
import type { Markup } from "../../pruning/model/markup";
import { SkeletonEditor } from "../../pruning/model/skeletonEditor";
import { type Box, contains } from "../../shared/points";
import { type Junction, junctionAt } from "./junctions";
import { withCrossingToggled, withCutRestored, withLabelToggled, withRoot } from "./markupEdits";
import type { Strand } from "./strands";

const WARM_UP_JUNCTIONS = 12;

export class NetworkEditor extends SkeletonEditor {
  /** The junction or the endpoint that a key, or the last tap, has chosen. */
  chosenNode?: number;
  private cachedJunction?: { skeleton: object; node: number; junction: Junction };
  private readonly doubtIndex = this.targets.map(() => -1);

  /**
   * Reads a few junctions and strands at once, because code is slow the first time that it runs.
   */
  constructor(...given: ConstructorParameters<typeof SkeletonEditor>) {
    super(...given);
    const { skeleton, network } = this.target;
    for (const node of skeleton.junctions.slice(0, WARM_UP_JUNCTIONS)) {
      const strand = network.strandAt(junctionAt(skeleton, node).arms[0]);
      if (strand) network.sizeOf(strand);
    }
  }

  get isTree(): boolean {
    return this.setup.structure === "tree";
  }

  /** The node under the pointer, or else `chosenNode`. */
  get pointedNode(): number | undefined {
    return this.hover && "node" in this.hover ? this.hover.node : this.chosenNode;
  }

  /** The junction that is pointed at, with its reading. */
  get pointedJunction(): Junction | undefined {
    const [node, { skeleton }] = [this.pointedNode, this.target];
    if (node === undefined || node < skeleton.axis.tipCount) return undefined;
    if (this.cachedJunction?.node !== node || this.cachedJunction.skeleton !== skeleton) {
      this.cachedJunction = { skeleton, node, junction: junctionAt(skeleton, node) };
    }
    return this.cachedJunction.junction;
  }

  get strandsAtJunction(): Strand[] {
    const { network } = this.target;
    return [
      ...new Set(this.pointedJunction?.arms.flatMap((segment) => network.strandAt(segment) ?? [])),
    ];
  }

  /** How many doubts the person has visited, and how many there are. */
  get doubtProgress(): { done: number; count: number } {
    const count = this.target.target.doubts.length;
    return { done: Math.min(this.doubtIndex[this.active] + 1, count), count };
  }

  /**
   * Steps through the doubts, the least certain first, and then through a tree's remaining loops.
   */
  stepDoubt(direction: -1 | 1): number | undefined {
    const { target, network } = this.target;
    const loops = this.isTree ? network.loops.closing : [];
    const places = [...target.doubts, ...loops.map(({ end }) => network.graph.axisNodeOf(end))];
    const from = this.doubtIndex[this.active];
    this.doubtIndex[this.active] =
      from + direction < 0 ? places.length - 1 : (from + direction) % (places.length || 1);
    this.chooseNode(places[this.doubtIndex[this.active]]);
    return this.chosenNode;
  }

  /** Steps round the junctions, or the endpoints, that are in view. */
  stepNode(kind: "editableJunctions" | "tips", direction: -1 | 1, visibleBox: Box): void {
    const { skeleton } = this.target;
    const nodes = skeleton[kind].filter((node) => contains(visibleBox, skeleton.axis.nodes[node]));
    this.chooseNode(this.nodeAfter(nodes, this.chosenNode, direction));
  }

  /** Gives a junction its next reading, or makes an endpoint its tree's root. */
  changeNode(node = this.pointedNode): void {
    if (node === undefined) return;
    this.chooseNode(node);
    const { target } = this;
    const { skeleton } = target;
    const isNewRoot =
      this.isTree && skeleton.tips.includes(node) && !skeleton.markup.roots.includes(node);
    this.applyMarkup(
      this.pointedJunction?.next ??
        (isNewRoot ? withRoot(target.network, skeleton.markup, node) : undefined),
    );
    this.chooseNode(node);
  }

  restore(segment: number): void {
    this.applyMarkup(withCutRestored(this.target.skeleton, this.target.state.markup, segment));
  }

  /** Makes the two selected branches one strand. */
  toggleCrossing(): void {
    const { skeleton, state } = this.target;
    const markup =
      this.selection.length === 2 && withCrossingToggled(skeleton, state.markup, this.selection);
    if (markup) this.applyMarkup(markup);
    else this.reject("two-branches");
  }

  label(index: number): void {
    const [label, strands] = [this.setup.labels[index], this.pointedStrands];
    if (label === undefined) return;
    if (strands.length)
      this.applyMarkup(withLabelToggled(this.target.state.markup, strands, label));
    else this.reject("no-strand");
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
    this.chosenNode = undefined;
  }

  chooseNode(node: number | undefined): void {
    this.forgetPending();
    this.chosenNode = node;
    this.refresh();
  }

  private applyMarkup(markup: Markup | undefined): void {
    if (markup) this.apply({ add: [], remove: [], markup });
  }

  private reject(obstacle: "two-branches" | "no-strand"): void {
    this.obstacle = obstacle;
    this.notify();
  }
}
