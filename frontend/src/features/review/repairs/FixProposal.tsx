/** A fix that would cost other people's work, before and after, for a manager to decide on. */

import { Check, X } from "lucide-react";
import type { ReactNode } from "react";
import { api, bodyOf } from "../../../api/client";
import { queryClient } from "../../../api/queryClient";
import type { FixProposalView, ItemView, Sketch } from "../../../api/schema";
import { plural } from "../../../ui/format";
import { SketchPicture } from "../../../ui/SketchPicture";
import { rectangleAround } from "../../../ui/tiles/crop";
import type { ReviewAction } from "../actions";
import { hasLeftQueue, itemQuery } from "../requests";
import { targetName } from "../targets/TargetList";
import { Flags } from "../targets/TargetStage";
import { describeCost, describeTools } from "./repairs";

const PATH = "/api/v1/fix-proposals/{proposal_id}";

/** After either answer, the item's next proposal is shown. */
export function fixActions(
  item: ItemView,
  fix: FixProposalView,
  showTarget: (position: number) => void,
): ReviewAction[] {
  const path = { proposal_id: fix.id };
  const params = { path, query: { version: item.version } };
  async function goOn() {
    const now = await queryClient.fetchQuery(itemQuery(item.id));
    const next = now.targets.findIndex(({ id }) => id === now.fixes.proposals[0]?.target_id);
    if (next >= 0) showTarget(next);
    return hasLeftQueue(now);
  }
  return [
    {
      label: "Accept the fix",
      key: "y",
      icon: Check,
      leavesQueue: true,
      act: () => bodyOf(api.POST(`${PATH}/accept`, { params })).then(goOn),
    },
    {
      label: "Decline",
      key: "n",
      icon: X,
      leavesQueue: true,
      act: () => bodyOf(api.POST(`${PATH}/decline`, { params: { path } })).then(goOn),
    },
  ];
}

interface Props {
  item: ItemView;
  position: number;
  fix: FixProposalView;
  /** The number of further proposals for this target. */
  others: number;
  /** The buttons that answer it. */
  children: ReactNode;
}

export function FixProposal({ item, position, fix, others, children }: Props) {
  // Both are cropped alike, or the change would be hard to find.
  const box: Sketch["box"] = [...rectangleAround([fix.before.box, fix.after.box])];
  const strokes = fix.strokes.map(({ points }) => `M${[points[0], ...points].flat().join(" ")}`);
  return (
    <>
      <div className="row wrap">
        <h3 className="clipped">{targetName(item, position)}</h3>
        <span className="spacer" />
        {children}
      </div>
      <p className="warning">
        <bdi>{fix.username}</bdi> {describeTools(fix.tools)}, and proposes this fix.{" "}
        {describeCost(fix, item)}
        {others > 0 && ` This target has ${plural(others, "more proposal")}.`}
      </p>
      <Flags flags={item.flags.filter(({ target_id }) => target_id === fix.target_id)} />
      <div className="before-after">
        <figure>
          <SketchPicture item={item} sketches={[{ ...fix.before, box }]} isClose isFinal>
            <path className="layer stroked" d={strokes.join("")} />
          </SketchPicture>
          <figcaption>Before, with the strokes marked</figcaption>
        </figure>
        <figure>
          <SketchPicture item={item} sketches={[{ ...fix.after, box }]} isClose isFinal />
          <figcaption>After</figcaption>
        </figure>
      </div>
    </>
  );
}
