import { type ReactNode, useState } from "react";
import { api, bodyOf } from "../../api/client";
import { refreshAll } from "../../api/queryClient";
import { RANGES } from "../../api/ranges";
import type { DatasetView, MemberChange, MemberView } from "../../api/schema";
import { ActionButton, useAction } from "../../ui/ActionButton";
import { ConfirmDialog } from "../../ui/dialogs/ConfirmDialog";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Field, Form, Select } from "../../ui/Form";
import { plural } from "../../ui/format";
import { Copyable } from "../../ui/SharedLink";
import { ROLES } from "../datasets/choiceLabels";
import { addMember, GRID_VOTES, useGridVotes } from "./requests";

const PATH = "/api/v1/datasets/{dataset_id}/members/{member_id}";

interface Props {
  dataset: DatasetView;
  member: MemberView;
  onRemoved(): void;
  onClose(): void;
}

export function MemberDialog({ dataset, member, onRemoved, onClose }: Props) {
  const [opened] = useState(member);
  const [isConfirming, setIsConfirming] = useState(false);
  const [isAskingAgain, setIsAskingAgain] = useState(false);
  const gridVotes = useGridVotes(dataset.id, member.id).data ?? { votes: 0, reviewed: 0 };
  const [link, setLink] = useState<string>();
  const { mutate } = useAction();
  const params = { path: { dataset_id: dataset.id, member_id: member.id } };
  const change = (body: MemberChange) => bodyOf(api.PATCH(PATH, { params, body }));
  const isNew = member.training === "due" && member.role === "annotator" && !member.submissions;
  const isUntrained = Boolean(dataset.training_items) && (isNew || member.training === "failed");
  const canUseGrid =
    dataset.workspace !== "editor" &&
    !dataset.is_study &&
    member.role === "annotator" &&
    !member.is_removed;
  const isUnderCap = !dataset.is_study && (member.cap === null || member.done < member.cap);
  const hasCode =
    member.completion_code && ["finished", "nothing_left"].includes(member.outcome ?? "");
  const isStopped =
    !member.is_removed && !member.is_excluded && (member.has_lost_place || (hasCode && isUnderCap));

  /** Sends only the fields that were edited, because a colleague may have changed the others. */
  async function save(fields: Record<string, string>) {
    const [role, cap] = [fields.role as MemberView["role"], fields.cap ? Number(fields.cap) : null];
    await change({ ...(role !== opened.role && { role }), ...(cap !== opened.cap && { cap }) });
    await refreshAll();
    onClose();
  }

  if (isConfirming) {
    return (
      <ConfirmDialog
        title={`Remove ${member.username}?`}
        action="Remove"
        onConfirm={() => mutate(() => bodyOf(api.DELETE(PATH, { params })).then(onRemoved))}
        onClose={onClose}
      >
        {member.leases > 0 && (
          <p className="warning">
            They are at work now. They will see a message that they were removed.
          </p>
        )}
        <p>They lose access to this dataset at once. Their votes stay, and you can undo it.</p>
        {member.role === "manager" && (
          <p className="warning">The invite links that they made will stop working permanently.</p>
        )}
      </ConfirmDialog>
    );
  }

  if (isAskingAgain) {
    return (
      <ConfirmDialog
        title={`Ask ${plural(gridVotes.votes, "vote")} again?`}
        action="Ask again"
        onConfirm={() => mutate(() => bodyOf(api.DELETE(GRID_VOTES, { params })))}
        onClose={onClose}
      >
        <p>
          The votes that <bdi>{member.username}</bdi> made in the grid stop counting, and their
          items open again. Votes from the editor stay.
        </p>
        {gridVotes.reviewed > 0 && (
          <p>A review still decides {plural(gridVotes.reviewed, "item")} among them.</p>
        )}
        {canUseGrid && <p>They can vote on these items again, but only in the editor.</p>}
        <p className="warning">You cannot undo this. Their work still counts for pay.</p>
      </ConfirmDialog>
    );
  }

  return (
    <Dialog title={member.username} onClose={onClose}>
      {!member.is_removed && (
        <Form action="Save" onSubmit={save}>
          <Select
            label="Role"
            name="role"
            options={ROLES}
            defaultValue={opened.role}
            help={
              opened.role === "manager"
                ? "If you give them another role, the invite links that they made stop working."
                : undefined
            }
          />
          <Field
            label="Maximum items for this person"
            name="cap"
            type="number"
            {...RANGES.MemberChange.cap}
            required={false}
            placeholder="No limit"
            defaultValue={opened.cap ?? ""}
          />
        </Form>
      )}
      <ul className="entries">
        {isUntrained && (
          <MemberAction action="Let them in" act={() => change({ waive_training: true })}>
            They have not passed the training.
          </MemberAction>
        )}
        {isStopped && (
          <MemberAction action="Let them go on" act={() => change({ resume: true })}>
            Their participation has ended, so they get no more tasks.
          </MemberAction>
        )}
        {member.leases > 0 && (
          <MemberAction
            action="Release"
            act={() => bodyOf(api.DELETE(`${PATH}/leases`, { params }))}
          >
            They have reserved {plural(member.leases, "item")}. If you release the reservation,
            other people can do that work.
          </MemberAction>
        )}
        {member.moved_by === "checks" && (
          <MemberAction action="Keep in the editor" act={() => change({ is_moved: true })}>
            They missed {member.checks_missed} of{" "}
            {plural(member.checks_missed + member.checks_passed, "attention check")}, and were moved
            to the editor.
          </MemberAction>
        )}
        {member.moved_by ? (
          <MemberAction action="Let them back" act={() => change({ is_moved: false })}>
            They work only in the editor. You can let them back into the grid.
          </MemberAction>
        ) : (
          canUseGrid && (
            <MemberAction action="Move to the editor" act={() => change({ is_moved: true })}>
              If you move them, they see one item at a time, and no grid.
            </MemberAction>
          )
        )}
        {gridVotes.votes > 0 && (
          <MemberAction action="Ask again" act={async () => setIsAskingAgain(true)}>
            They made {plural(gridVotes.votes, "vote")} in the grid. If you do not trust that work,
            you can have it done again.
          </MemberAction>
        )}
        {member.is_excluded ? (
          <MemberAction action="Count again" act={() => change({ is_excluded: false })}>
            They are excluded, and their votes do not count.
          </MemberAction>
        ) : (
          <MemberAction action="Exclude" act={() => change({ is_excluded: true })}>
            If you exclude them, their votes stop counting, and the items that they voted on open
            again. You can undo this.
          </MemberAction>
        )}
        {member.participant && !member.is_removed && (
          <MemberAction
            action="Make a link"
            act={async () => setLink((await bodyOf(api.POST(`${PATH}/link`, { params }))).url)}
          >
            If they can no longer sign in, you can send them a sign-in link.
          </MemberAction>
        )}
        {member.is_erased ? null : member.is_removed ? (
          <MemberAction action="Bring back" act={() => addMember(dataset.id, member)}>
            They were removed, and have no access.
          </MemberAction>
        ) : (
          <MemberAction action="Remove" act={async () => setIsConfirming(true)}>
            If you remove them, they lose access to this dataset. Their votes still count.
          </MemberAction>
        )}
      </ul>
      {link && (
        <Copyable label="Sign-in link" value={link}>
          Send this link through the platform that recruited them. It works once, within a day.
        </Copyable>
      )}
    </Dialog>
  );
}

function MemberAction(props: { action: string; act(): Promise<unknown>; children: ReactNode }) {
  return (
    <li>
      <p className="spacer muted">{props.children}</p>
      <ActionButton className="button small" act={props.act}>
        {props.action}
      </ActionButton>
    </li>
  );
}
