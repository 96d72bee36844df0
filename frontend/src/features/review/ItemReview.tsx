/** Shows an item one target at a time, with the buttons and keys that a manager reviews it with. */

import { Ban, Brush, CircleDot } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, bodyOf } from "../../api/client";
import type { DatasetView } from "../../api/schema";
import type { SavedAnswer } from "../../editor/shared/editorState";
import { useSignedIn } from "../../saving/SignedIn";
import { useAction } from "../../ui/ActionButton";
import { Definitions, MEASURES } from "../../ui/Definitions";
import { ConfirmDialog } from "../../ui/dialogs/ConfirmDialog";
import { useInputGuard } from "../../ui/input/inputGuard";
import { useKeys } from "../../ui/input/useKeys";
import { SketchPicture } from "../../ui/SketchPicture";
import { withOptionLabels } from "../imports/optionLabels";
import { review } from "../tasks/kinds/review";
import { taskSourceOf } from "../tasks/requests";
import { ActionButtons } from "./ActionButtons";
import { type Action, acceptsAll, actionsOn, dropAction, type ReviewAction } from "./actions";
import { ConflictDialog } from "./ConflictDialog";
import { ItemStatus } from "./ItemStatus";
import { atVersion, useSettlingOnChange } from "./itemVersion";
import { type Origin, targetQuery } from "./links";
import { MendDialog } from "./mending/MendDialog";
import { FixProposal, fixActions } from "./repairs/FixProposal";
import { useFlaws } from "./repairs/Flaws";
import { RepairHistory } from "./repairs/RepairHistory";
import type { ReviewedItem } from "./requests";
import { likeliest } from "./targets/candidates";
import { TargetList } from "./targets/TargetList";
import { Flags, TargetStage } from "./targets/TargetStage";
import { hasSupport, TargetVotes } from "./targets/TargetVotes";
import { type TargetLink, useTargets } from "./targets/useTargets";
import { useSendReview } from "./useSendReview";

const TERMS = {
  Hints: "The number of people who kept exactly these branches.",
  Error: MEASURES.error,
  SS: MEASURES.simplicity,
  Ends: "The number of branch tips (endpoints).",
  Gold: "An item with a trusted skeleton, which is used to train people and to check their work.",
};

interface Props extends TargetLink {
  item: ReviewedItem;
  dataset: DatasetView;
  origin: Origin;
  /** Called once an action has taken the item out of the review queue. */
  onDone?(): void;
}

export function ItemReview({ item, dataset, origin, onDone, ...link }: Props) {
  const [, navigate] = useLocation();
  const { outbox } = useSignedIn();
  const { mutate, isPending } = useAction();
  const targets = useTargets(item, dataset, link);
  const { position, picks } = targets;
  const [target, comparison] = [item.targets.at(position), targets.comparisons.at(position)];
  const labels = dataset.labels ?? [];
  // The action that awaits confirmation. It applies to the item's version when it was chosen.
  const [unconfirmed, setUnconfirmed] = useState<ReviewAction>();
  const sender = useSendReview(item);
  const isManager = dataset.role === "manager";
  const [isMending, setIsMending] = useState(false);
  const [wantsSupport, setWantsSupport] = useState(false);
  const [wantsFlaws, setWantsFlaws] = useState<boolean>();
  const flaws = useFlaws(item, target, dataset.is_study);
  const isInDoubt = item.flags.length > 0 || !(target?.votes.length || target?.decision);
  const hasFlaws = isManager && Boolean(target?.flaws.length);
  const showsFlaws = hasFlaws && (wantsFlaws ?? isInDoubt);
  const fixes = item.fixes.proposals.filter(({ target_id }) => target_id === target?.id);
  const fix = fixes.at(0);
  // A study has no votes, and a review would change nothing in its report.
  const hasVotes = !dataset.is_study;
  const actions = isManager && hasVotes ? actionsOn(item, targets, edit, sender.submit) : [];
  const tools = !isManager ? [] : fix ? fixActions(item, fix, targets.show) : toolsOnTarget();

  function toolsOnTarget(): Action[] {
    if (!(target && comparison) || item.state === "preparing") return [];
    const isUnusable = Boolean(picks[position].choice.unusable);
    const skeletons = comparison.candidates.filter(({ choice }) => !choice.unusable);
    const offered: (Action | false)[] = [
      hasFlaws && {
        label: "Holes and specks",
        key: "h",
        icon: CircleDot,
        isOn: showsFlaws,
        show: () => setWantsFlaws(!showsFlaws),
      },
      { label: "Mend", key: "b", icon: Brush, show: () => setIsMending(true) },
      hasVotes && {
        label: "Unusable",
        key: "q",
        icon: Ban,
        isOn: isUnusable,
        show: () => targets.pick(isUnusable ? likeliest(skeletons) : comparison.unusable),
      },
      dropAction(item, target, dataset),
    ];
    return offered.filter((action) => action !== false);
  }
  /** Opens the editor with the skeletons that are picked here, replacing any earlier draft. */
  async function edit() {
    const opened = await bodyOf(api.POST("/api/v1/items/{item_id}/review-task", atVersion(item)));
    const task = await taskSourceOf(dataset.id).readTask(opened.id);
    const drafted = task.targets.map(({ id, suggested, markup }) => {
      const index = item.targets.findIndex((target) => target.id === id);
      const picked = targets.hasPicks ? picks[index]?.choice : undefined;
      if (picked && !picked.unusable) return { id, ...picked };
      return { id, tips: suggested, ...markup, ...(picked && { unusable: true }) };
    });
    let answer: SavedAnswer = { targets: drafted };
    if (position > 0) {
      const editor = review.createModel(task, answer);
      editor.showTarget(position);
      answer = editor.draft();
    }
    outbox.openQueue(task).add(task, { kind: "draft", answer });
    const at = item.targets.length > 1 ? `&${targetQuery(position)}` : "";
    navigate(`/datasets/${dataset.id}/prune/${task.id}?from=${origin}${at}`);
  }
  function perform({ act, leavesQueue }: Pick<ReviewAction, "act" | "leavesQueue">) {
    if (isPending) return;
    mutate(async () => {
      if ((await act()) === false || !leavesQueue) return;
      targets.forgetPicks();
      onDone?.();
    });
  }
  function run(action: Action) {
    if ("show" in action) action.show();
    else if (action.warning) setUnconfirmed(action);
    else perform(action);
  }
  const pick: typeof targets.pick = (candidate) => {
    setWantsSupport(false);
    targets.pick(candidate);
  };
  const accept = actions.find(acceptsAll);
  const numbered = hasVotes && !fix ? (comparison?.candidates.slice(0, 9) ?? []) : [];
  const [next, previous] = [() => targets.step(1), () => targets.step(-1)];
  const showsSupport = wantsSupport && comparison !== undefined && hasSupport(comparison);
  useInputGuard(onDone && item.id);
  useSettlingOnChange(item);
  useInputGuard(fix?.id); // its author may have replaced it just now
  useKeys({
    ...Object.fromEntries(numbered.map((candidate, index) => [index + 1, () => pick(candidate)])),
    ...(accept && { a: () => run(accept) }),
    ...Object.fromEntries([...actions, ...tools].map((action) => [action.key, () => run(action)])),
    ...(item.targets.length > 1 && { t: next, ArrowDown: next, ArrowUp: previous }),
    o: () => setWantsSupport(!showsSupport),
  });

  const toolButtons = <ActionButtons actions={tools} run={run} isQuiet={!fix} />;
  return (
    <div className="item-review">
      <div className="row wrap item-actions">
        <ItemStatus item={item} hasVotes={hasVotes} />
        <span className="spacer" />
        <ActionButtons actions={actions} run={run} />
      </div>
      {item.failure && <p className="error">{withOptionLabels(item.failure)}</p>}
      <Flags flags={item.flags.filter(({ target_id }) => target_id === null)} />
      <div className="target-review">
        {target && <TargetList item={item} targets={targets} />}
        {(target || item.has_preview) && (
          <section className="card target-stage" aria-label="The target">
            {fix ? (
              <FixProposal {...{ item, position, fix }} others={fixes.length - 1}>
                {toolButtons}
              </FixProposal>
            ) : target ? (
              <TargetStage
                {...{ item, targets, labels, showsSupport }}
                tools={toolButtons}
                caption={
                  showsFlaws ? "Click a marked hole to fill it, or a marked part to remove it." : ""
                }
              >
                {showsFlaws && flaws.marks}
              </TargetStage>
            ) : (
              <>
                <SketchPicture item={item} sketches={[]} />
                <small>0 targets.</small>
              </>
            )}
          </section>
        )}
        <section className="target-votes" aria-label="Votes and repairs">
          {item.is_decided_early && (
            <small>A manager decided it early, without waiting for all its votes.</small>
          )}
          {item.is_outlined_by_model && (
            <small>
              {item.is_unchecked
                ? "A model made its outlines, and no person has checked it. If you accept or edit it, it counts as checked."
                : "A model made its outlines, and no person corrected them."}
            </small>
          )}
          {hasVotes && target && comparison && !fix && (
            <TargetVotes
              key={target.id}
              {...{ item, target, labels, comparison, showsSupport }}
              picked={targets.hasPicks ? picks[position] : undefined}
              onPick={pick}
              onToggleSupport={() => setWantsSupport(!showsSupport)}
              onAccept={accept && (() => run(accept))}
            />
          )}
          <RepairHistory item={item} mayUndo={isManager} />
          {hasVotes && target && !fix && (
            <details>
              <summary>What the terms mean</summary>
              <Definitions of={TERMS} />
            </details>
          )}
        </section>
      </div>
      {flaws.dialog}
      {isMending && (
        <MendDialog item={item} startAt={position} onClose={() => setIsMending(false)} />
      )}
      {isManager && sender.conflict && (
        <ConflictDialog
          key={item.version}
          item={item}
          labels={dataset.labels ?? []}
          mine={sender.conflict}
          onUseMine={(review) =>
            perform({ act: () => sender.overwrite(review), leavesQueue: true })
          }
          onLeave={() => {
            targets.forgetPicks();
            mutate(sender.discard);
          }}
          onClose={sender.close}
        />
      )}
      {unconfirmed?.warning && (
        <ConfirmDialog
          title={`${unconfirmed.label}?`}
          action={unconfirmed.warning.action}
          onConfirm={() => perform(unconfirmed)}
          onClose={() => setUnconfirmed(undefined)}
        >
          <p>{unconfirmed.warning.text}</p>
        </ConfirmDialog>
      )}
    </div>
  );
}
