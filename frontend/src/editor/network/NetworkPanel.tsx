/** The panel of a network or a tree: the size of a strand, the doubts to check, and the labels. */

import { Link2, ScanSearch } from "lucide-react";
import { formatCount, formatLength } from "../../ui/format";
import { useLastKnown } from "../../ui/hooks/useLastKnown";
import { ExpandButton, type Expansion } from "../pruning/panels/MeasuresPanel";
import { LABEL_COLOURS } from "../shared/canvas/palette";
import { CommandButton, useControls } from "../shared/panels/CommandButton";
import { LABEL_COMMANDS, NETWORK_COMMANDS, type NetworkControls } from "./commands";
import { labelsOn } from "./model/markupEdits";
import type { Network } from "./model/network";

export function NetworkPanel(expansion: Expansion) {
  const { editor } = useControls<NetworkControls>();
  const { setup, target, doubtProgress } = editor;
  const strand = target.isStale ? undefined : editor.pointedStrands.at(-1);
  const size = strand && target.network.sizeOf(strand);
  const count = (of: (network: Network) => number) =>
    !editor.isTree ? 0 : target.isStale ? undefined : of(target.network);
  const loops = useLastKnown(count((network) => network.loops.closing.length));
  const loose = useLastKnown(count((network) => network.looseParts.length));
  const order = strand && (target.network.isLoose(strand) ? "Loose" : strand.order);
  const hasUnlistedLabels = Object.keys(target.suggestedMarkup.labels).some(
    (label) => !setup.labels.includes(label),
  );
  const strandLabels = strand ? labelsOn(target.skeleton.markup, strand).join(", ") : "";
  return (
    <section className="panel network" aria-label="Measures">
      <div className="row">
        <dl className="measures">
          <div title="The length of the strand that you point at, or that you selected last">
            <dt>Length</dt>
            <dd>{size ? formatLength(size.length, setup) : "–"}</dd>
          </div>
          <div title="The mean width of that strand, away from junctions. Where it was only drawn, it has none.">
            <dt>{size?.isPartlyDrawn ? "Width, in part" : "Width"}</dt>
            <dd>{size && !Number.isNaN(size.width) ? formatLength(size.width, setup) : "–"}</dd>
          </div>
          {editor.isTree ? (
            <div title="0 for a strand from the root. Any other has 1 more than its parent, which is lit in blue.">
              <dt>Order</dt>
              <dd>{order ?? "–"}</dd>
            </div>
          ) : (
            <div>
              <dt>Endpoints</dt>
              <dd>{formatCount(target.skeleton.tips.length)}</dd>
            </div>
          )}
        </dl>
        <ExpandButton {...expansion} />
      </div>
      {hasUnlistedLabels && (
        <dl className="measures strand-label">
          <div title="The label of that strand. One that came from a file may have no button.">
            <dt>Label</dt>
            <dd>
              <bdi>{strandLabels || "–"}</bdi>
            </dd>
          </div>
        </dl>
      )}
      {editor.isTree && (
        <div className="row faults">
          <dl className="measures">
            <div title="A finished tree has no loops. Those that are left are shown in orange.">
              <dt>Loops left</dt>
              <dd data-warning={loops > 0}>{formatCount(loops)}</dd>
            </div>
            <div title="A loose part leads to no root. Those that are left are shown in pink.">
              <dt>Loose parts</dt>
              <dd data-warning={loose > 0}>{formatCount(loose)}</dd>
            </div>
          </dl>
          <CommandButton
            of={NETWORK_COMMANDS.nextFault}
            className="button small"
            disabled={!loops && !loose}
          >
            Show
          </CommandButton>
        </div>
      )}
      <div className="network-actions">
        <CommandButton
          of={NETWORK_COMMANDS.nextDoubt}
          icon={ScanSearch}
          disabled={!doubtProgress.count && !loops && !loose}
        >
          {doubtProgress.done < doubtProgress.count || !(loops || loose)
            ? `Next doubt · ${doubtProgress.done}/${doubtProgress.count}`
            : loops
              ? "Next loop"
              : "Next loose part"}
        </CommandButton>
        <CommandButton
          of={NETWORK_COMMANDS.oneStrand}
          icon={Link2}
          disabled={editor.selection.length !== 2}
        >
          One strand
        </CommandButton>
      </div>
      <small className="explanation collapsible">
        A strand is one vessel, root or crack. A doubt is a place that Midrib may have got wrong.
      </small>{" "}
      {setup.labels.length > 0 && (
        <div className="labels">
          {setup.labels.map((label, index) => (
            <CommandButton key={label} of={LABEL_COMMANDS[index]} className="button small">
              <i style={{ background: LABEL_COLOURS[index] }} /> <bdi>{label}</bdi>
            </CommandButton>
          ))}
        </div>
      )}
    </section>
  );
}
