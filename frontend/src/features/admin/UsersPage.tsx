/** Lets an admin manage every account on the site. */

import { useState } from "react";
import { api, bodyOf, SITE } from "../../api/client";
import type { UserChange, UserView } from "../../api/schema";
import { useSignedIn } from "../../saving/SignedIn";
import { ActionButton } from "../../ui/ActionButton";
import { Dialog } from "../../ui/dialogs/Dialog";
import { formatDate } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { Copyable } from "../../ui/SharedLink";
import { ErasureDialog } from "../people/ErasureDialog";
import { Person } from "../people/Person";
import { useUsers } from "./requests";

export function UsersPage() {
  const query = useUsers();
  return (
    <Page title="Accounts">
      <p className="muted">
        An admin can manage every dataset. New people join through a dataset's invite link.
        Disabling an account signs it out, and its API tokens and links never work again.
      </p>
      <Loaded query={query}>
        {(users) => (
          <ul className="card entries">
            {users.map((user) => (
              <UserRow key={user.id} user={user} />
            ))}
          </ul>
        )}
      </Loaded>
    </Page>
  );
}

function UserRow({ user }: { user: UserView }) {
  const [link, setLink] = useState<string>();
  const [isErasing, setIsErasing] = useState(false);
  const { is_admin, is_disabled, is_simulated, username } = user;
  const isProtected = user.id === useSignedIn().account.id || username === "admin";
  const params = { path: { user_id: user.id } };
  const change = (body: UserChange) =>
    bodyOf(api.PATCH("/api/v1/users/{user_id}", { params, body }));
  async function reset() {
    const options = { params: { ...params, query: { enable: is_disabled } } };
    setLink((await bodyOf(api.POST("/api/v1/users/{user_id}/reset-link", options))).url);
  }
  return (
    <li>
      <div className="spacer">
        <Person person={user} /> {is_admin && <span className="badge">admin</span>}
        <small>
          Joined {formatDate(user.created_at)}
          {user.participant && `, with the ID ${user.participant}`}
        </small>
      </div>
      {!isProtected && !is_simulated && (
        <>
          <ActionButton className="button small" act={() => change({ is_admin: !is_admin })}>
            {is_admin ? "Make an ordinary user" : "Make an admin"}
          </ActionButton>
          <ActionButton className="button small" act={() => change({ is_disabled: !is_disabled })}>
            {is_disabled ? "Enable" : "Disable"}
          </ActionButton>
        </>
      )}
      {!is_simulated && (
        <ActionButton className="button small" act={reset}>
          {is_disabled ? "Enable with a new password" : "Reset password"}
        </ActionButton>
      )}
      {!is_simulated && (
        <a className="button small" href={`${SITE}/api/v1/users/${user.id}/data`} download>
          Their data
        </a>
      )}
      {!isProtected && !is_simulated && (
        <button type="button" className="button small" onClick={() => setIsErasing(true)}>
          Delete
        </button>
      )}
      {isErasing && (
        <ErasureDialog
          title={`Delete ${username}?`}
          erase={(body) => bodyOf(api.POST("/api/v1/users/{user_id}/erasure", { params, body }))}
          onClose={() => setIsErasing(false)}
        />
      )}
      {link && (
        <Dialog title={`A new password for ${username}`} onClose={() => setLink(undefined)}>
          <Copyable label="Reset link" value={link}>
            Send them this link. It works once, within a day.
          </Copyable>
        </Dialog>
      )}
    </li>
  );
}
