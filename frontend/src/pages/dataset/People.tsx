import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, bodyOf, inDataset } from "../../api/client";
import { refreshAll, useMembers } from "../../api/queries";
import type { MemberView, Voter } from "../../api/schema";
import { Dialog } from "../../ui/Dialog";
import { Field, Form, Select } from "../../ui/Form";
import { Loaded } from "../../ui/Loaded";
import { SharedLink } from "../../ui/SharedLink";
import { toasts } from "../../ui/Toasts";

type Role = MemberView["role"];

const ROLES: Record<Role, string> = {
  annotator: "Annotator: prunes",
  manager: "Manager: also uploads, invites and downloads",
};

export function Person({ person }: { person: Voter }) {
  return (
    <span>
      {person.username} {person.is_simulated && <span className="badge">made by code</span>}
    </span>
  );
}

export function Members({ datasetId }: { datasetId: number }) {
  return (
    <section className="card">
      <h2>People</h2>
      <Loaded query={useMembers(datasetId)}>
        {(members) => (
          <table>
            <thead>
              <tr>
                <th>Name</th>
                <th>Role</th>
                <th className="number">Votes</th>
              </tr>
            </thead>
            <tbody>
              {members.map((member) => (
                <tr key={member.username}>
                  <td>
                    <Person person={member} />
                  </td>
                  <td>{member.role}</td>
                  <td className="number">{member.submissions}</td>
                </tr>
              ))}
            </tbody>
          </table>
        )}
      </Loaded>
    </section>
  );
}

export function InviteDialog({ datasetId, onClose }: { datasetId: number; onClose(): void }) {
  const [role, setRole] = useState<Role>("annotator");
  const dataset = inDataset(datasetId);
  const invite = useQuery({
    queryKey: ["invite link", datasetId, role],
    queryFn: () =>
      bodyOf(api.POST("/api/v1/datasets/{dataset_id}/invites", { ...dataset, body: { role } })),
    staleTime: "static",
  });

  async function add({ username }: Record<string, string>) {
    const body = { username, role };
    await bodyOf(api.POST("/api/v1/datasets/{dataset_id}/members", { ...dataset, body }));
    toasts.show(`${username} is now a member.`);
    refreshAll();
    onClose();
  }

  return (
    <Dialog title="Invite people" onClose={onClose}>
      <Select
        label="Role"
        options={ROLES}
        onChange={({ target }) => setRole(target.value as Role)}
      />
      <Loaded query={invite}>
        {(link) => (
          <SharedLink label="Invite link" grants="join" url={link.url} until={link.expires_at} />
        )}
      </Loaded>
      <Form action="Add" onSubmit={add} quiet>
        <Field label="Or add someone who has an account" name="username" placeholder="Username" />
      </Form>
    </Dialog>
  );
}
