import { api, bodyOf } from "../../api/client";
import { ActionButton } from "../../ui/ActionButton";
import { formatDate, plural } from "../../ui/format";
import { useInvites } from "./requests";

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
        {invites.map(({ id, role, created_at, expires_at, ...terms }) => (
          <li key={id}>
            <div className="spacer">
              For {role}s, until {formatDate(expires_at)}
              <small>
                {[
                  `Created ${formatDate(created_at, { withTime: true })}`,
                  terms.created_by ? `by ${terms.created_by}` : "creator not recorded",
                  `used by ${terms.uses}${terms.max_uses ? ` of ${terms.max_uses}` : ""}`,
                  terms.cap && `${plural(terms.cap, "item")} each`,
                  terms.consent && "with consent",
                  terms.completion_code && `code ${terms.completion_code}`,
                ]
                  .filter(Boolean)
                  .join(" · ")}
              </small>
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
