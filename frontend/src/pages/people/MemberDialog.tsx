import type { ReactNode } from "react";
import { api, bodyOf } from "../../api/client";
import { refreshAll } from "../../api/queries";
import { RANGES } from "../../api/ranges";
import type { DatasetView, MemberChange, MemberView } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Dialog } from "../../ui/Dialog";
import { Field, Form, Select } from "../../ui/Form";
import { plural } from "../../ui/format";
import { ROLES } from "../dataset/choices";

const PATH = "/api/v1/datasets/{dataset_id}/members/{member_id}";

interface Props {
  dataset: DatasetView;
  member: MemberView;
  onClose(): void;
}

export function MemberDialog({ dataset, member, onClose }: Props) {
  const params = { path: { dataset_id: dataset.id, member_id: member.id } };
  const change = (body: MemberChange) => bodyOf(api.PATCH(PATH, { params, body }));
  const isNew = member.training === "due" && member.role === "annotator" && !member.submissions;
  const isUntrained = Boolean(dataset.training_items) && (isNew || member.training === "failed");

  async function save({ role, cap }: Record<string, string>) {
    await change({ role: role as MemberView["role"], cap: cap ? Number(cap) : null });
    await refreshAll();
    onClose();
  }

  return (
    <Dialog title={member.username} onClose={onClose}>
      {!member.is_removed && (
        <Form action="Save" onSubmit={save}>
          <Select label="Role" name="role" options={ROLES} defaultValue={member.role} />
          <Field
            label="Most items that they may do"
            name="cap"
            type="number"
            {...RANGES.MemberChange.cap}
            required={false}
            placeholder="No limit"
            defaultValue={member.cap ?? ""}
          />
        </Form>
      )}
      <ul className="entries">
        {isUntrained && (
          <Option action="Let them in" act={() => change({ waive_training: true })}>
            They have not passed the training.
          </Option>
        )}
        {member.leases > 0 && (
          <Option action="Release" act={() => bodyOf(api.DELETE(`${PATH}/leases`, { params }))}>
            They hold {plural(member.leases, "item")}. Others can take what is released.
          </Option>
        )}
        {member.is_excluded ? (
          <Option action="Count again" act={() => change({ is_excluded: false })}>
            They are excluded, and their votes do not count.
          </Option>
        ) : (
          <Option action="Exclude" act={() => change({ is_excluded: true })}>
            Their votes stop counting and those items reopen. You can undo it.
          </Option>
        )}
        {!member.is_removed && (
          <Option action="Remove" act={() => bodyOf(api.DELETE(PATH, { params })).then(onClose)}>
            They lose access to this dataset. Their votes stay.
          </Option>
        )}
      </ul>
    </Dialog>
  );
}

function Option(props: { action: string; act(): Promise<unknown>; children: ReactNode }) {
  return (
    <li>
      <p className="spacer muted">{props.children}</p>
      <ActionButton className="button small" act={props.act}>
        {props.action}
      </ActionButton>
    </li>
  );
}
