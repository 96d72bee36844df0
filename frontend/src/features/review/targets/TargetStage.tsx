/** The target under review, as large as the window allows, with its flags and a manager's tools. */

import { type ReactNode, useMemo } from "react";
import type { FlagView, ItemView } from "../../../api/schema";
import { markupDifference, pathsByWeight } from "../../../editor/pruning/pictures/svgPaths";
import { PALETTES } from "../../../editor/shared/canvas/palette";
import { ContrastButton } from "../../../editor/shared/contrast/ContrastButton";
import {
  useAdjustedPicture,
  useAdjustedUrl,
} from "../../../editor/shared/contrast/useAdjustedPicture";
import { targetName } from "./TargetList";
import { TargetPicture } from "./TargetPicture";
import { SupportLayers } from "./TargetVotes";
import type { TreeFaults } from "./treeFaults";
import type { Targets } from "./useTargets";

interface Props {
  item: ItemView;
  targets: Targets;
  /** The dataset's labels for strands. */
  labels: string[];
  /** Whether to show who kept what, in place of the pick. */
  showsSupport: boolean;
  tools: ReactNode;
  caption?: string;
  /** Drawn on the picture. */
  children: ReactNode;
}

export function TargetStage(props: Props) {
  const { item, targets, labels, showsSupport } = props;
  const { position } = targets;
  const [{ id, votes }, { choice, faults }] = [item.targets[position], targets.picks[position]];
  const { geometry, support } = targets.comparisons[position];
  const points = item.flags.flatMap(({ target_id, point }) =>
    target_id === id && point ? [point] : [],
  );
  const leftOut = useMemo(() => {
    const skeletons = votes.filter((vote) => !vote.unusable);
    if (choice.unusable) return "";
    // The pick outweighs all the votes together, so the lighter paths are those that it lacks.
    const weights = [skeletons.length + 1, ...skeletons.map(() => 1)];
    const paths = pathsByWeight(geometry, [choice, ...skeletons], weights);
    return paths.slice(1, skeletons.length + 1).join("");
  }, [geometry, choice, votes]);
  const disputed = useMemo(() => {
    const others = choice.unusable ? [] : votes.filter((vote) => !vote.unusable);
    return others.flatMap((vote) => markupDifference(geometry, choice, vote)).join("");
  }, [geometry, choice, votes]);
  const photograph = useAdjustedPicture(
    item.dataset_id,
    item.has_preview ? { itemId: item.id } : undefined,
  );
  const pictureUrl = useAdjustedUrl(photograph);
  const dots = points.map(([x, y]) => `M${x} ${y}z`).join("");
  return (
    <>
      <div className="row wrap">
        {(item.targets.length > 1 || item.targets[position].label) && (
          <h3 className="clipped">{targetName(item, position)}</h3>
        )}
        {choice.unusable && <span className="badge doubtful">Unusable: it gets no GT</span>}
        {faults && <span className="badge doubtful">Not a tree: it has {faults.words}</span>}
        <span className="spacer" />
        {props.tools}
        {item.has_preview && <ContrastButton of={photograph} />}
      </div>
      <Flags flags={item.flags.filter(({ target_id }) => target_id === id)} />
      <TargetPicture
        {...{ item, geometry, labels, pictureUrl }}
        verdict={showsSupport ? null : choice}
        including={points.map(([x, y]) => [x, y, 1, 1])}
        isFinal={targets.hasPicks}
        label="The shape"
      >
        {showsSupport ? (
          <SupportLayers support={support} />
        ) : (
          leftOut && <path className="layer left-out" d={leftOut} />
        )}
        {disputed && !showsSupport && <path className="layer disputed" d={disputed} />}
        {faults && !showsSupport && <FaultLayers {...faults} />}
        {props.children}
        {dots && <path className="layer flagged-place" d={dots} />}
        {dots && <path className="layer flagged-point" d={dots} />}
      </TargetPicture>
      <small>
        {dots && "The circle marks the flagged place. "}
        {showsSupport
          ? "The colours show how many voters kept each branch. "
          : leftOut && "Some voters also kept the dotted branches. "}
        {disputed &&
          !showsSupport &&
          "Some voters set the root or read a junction differently at the blue spots. "}
        {props.caption}
      </small>
    </>
  );
}

function FaultLayers({ paths }: TreeFaults) {
  return (["loop", "loose"] as const).map(
    (fault) =>
      paths[fault] && (
        <path
          key={fault}
          className="layer fault"
          d={paths[fault]}
          style={{ stroke: PALETTES.light[fault] }}
        />
      ),
  );
}

export function Flags({ flags }: { flags: FlagView[] }) {
  return flags.map(({ username, reason, target_id }) => (
    <p key={`${username} ${target_id}`} className="warning">
      Flagged by <bdi>{username}</bdi>: {reason}
    </p>
  ));
}
