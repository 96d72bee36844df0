import { useState } from "react";
import { addMember, useInvites } from "../../api/campaign";
import { api, bodyOf, inDataset } from "../../api/client";
import { refreshAll } from "../../api/queries";
import { RANGES } from "../../api/ranges";
import type { InviteLink } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Dialog } from "../../ui/Dialog";
import { Field, Form, Select } from "../../ui/Form";
import { formatDate } from "../../ui/format";
import { SharedLink } from "../../ui/SharedLink";
import { toasts } from "../../ui/Toasts";
import { ROLES } from "../dataset/choices";

export function InviteDialog({ datasetId, onClose }: { datasetId: number; onClose(): void }) {
  const [role, setRole] = useState<InviteLink["role"]>("annotator");
  const [link, setLink] = useState<InviteLink>();
  const dataset = inDataset(datasetId);

  async function create({ days }: Record<string, string>) {
    const body = { role, days: Number(days) };
    setLink(await bodyOf(api.POST("/api/v1/datasets/{dataset_id}/invites", { ...dataset, body })));
    refreshAll();
  }

  async function add({ username }: Record<string, string>) {
    await addMember(datasetId, { username, role });
    toasts.show(`${username} is a member, as ${role}.`);
    refreshAll();
    onClose();
  }

  return (
    <Dialog title="Invite people" onClose={onClose}>
      <Select
        label="Role"
        options={ROLES}
        onChange={({ target }) => setRole(target.value as InviteLink["role"])}
      />
      {link?.role === role ? (
        <SharedLink label="Invite link" grants="join" url={link.url} until={link.expires_at} />
      ) : (
        <Form action="Create a link" onSubmit={create}>
          <Field
            label="Days that it works"
            name="days"
            type="number"
            min={1}
            {...RANGES.NewInvite.days}
            defaultValue={14}
          />
        </Form>
      )}
      <Form action="Add" onSubmit={add} quiet>
        <Field label="Or add someone who has an account" name="username" placeholder="Username" />
      </Form>
    </Dialog>
  );
}

export function Invites({ datasetId }: { datasetId: number }) {
  const invites = useInvites(datasetId).data;
  function revoke(invite_id: number) {
    const params = { path: { dataset_id: datasetId, invite_id } };
    return bodyOf(api.DELETE("/api/v1/datasets/{dataset_id}/invites/{invite_id}", { params }));
  }
  if (!invites?.length) return null;
  return (
    <section className="card">
      <h2>Invite links that still work</h2>
      <ul className="entries">
        {invites.map(({ id, role, created_at, expires_at }) => (
          <li key={id}>
            <div className="spacer">
              For {role}s, until {formatDate(expires_at)}
              <small>Made {formatDate(created_at, { withTime: true })}</small>
            </div>
            <ActionButton className="button small" act={() => revoke(id)}>
              Revoke
            </ActionButton>
          </li>
        ))}
      </ul>
    </section>
  );
}
