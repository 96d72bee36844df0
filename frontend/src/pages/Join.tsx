import { api, bodyOf } from "../api/client";
import { useDatasets, useInvite } from "../api/queries";
import type { Account, InviteView } from "../api/schema";
import { Field, Form } from "../ui/Form";
import { Loaded } from "../ui/Loaded";
import { Doorway } from "../ui/Page";
import { enter, exchangeToken } from "./SignIn";

const INVITATIONS = {
  manager: "You are invited to manage this dataset.",
  annotator: "You are invited to help with the skeletons of shapes. Each takes a few seconds.",
  viewer: "You are invited to follow this dataset and to download its ground truth.",
};

export function Join({ code, account }: { code: string; account: Account | null }) {
  const query = useInvite(code);
  const params = { path: { code } };
  const open = () => enter(`/datasets/${query.data?.dataset_id}`);

  async function joinAsNew({ username, password }: Record<string, string>) {
    const body = { username, password };
    const { token } = await bodyOf(api.POST("/api/v1/invites/{code}/accept", { params, body }));
    await exchangeToken(token);
    open();
  }

  async function joinAsSelf() {
    await bodyOf(api.POST("/api/v1/invites/{code}/join", { params }));
    open();
  }

  const newAccount = (
    <Form action="Join" onSubmit={joinAsNew}>
      <Field label="Username" name="username" autoComplete="username" autoCapitalize="none" />
      <Field
        label="Password"
        name="password"
        type="password"
        autoComplete="new-password"
        help="At least 8 characters. If you have an account here, give its name and password."
      />
    </Form>
  );
  return (
    <Doorway title={query.data ? `Join ${query.data.dataset_name}` : "Join a dataset"}>
      <Loaded query={query}>
        {(invite) => (
          <>
            <p className="muted">{INVITATIONS[invite.role]}</p>
            {account ? (
              <>
                <KeptRole invite={invite} />
                <Form action={`Join as ${account.username}`} onSubmit={joinAsSelf} />
                <details>
                  <summary>Join as someone else</summary>
                  {newAccount}
                </details>
              </>
            ) : (
              newAccount
            )}
          </>
        )}
      </Loaded>
    </Doorway>
  );
}

/** An invite can make a member a manager, and changes no other role. */
function KeptRole({ invite }: { invite: InviteView }) {
  const role = useDatasets().data?.find(({ id }) => id === invite.dataset_id)?.role;
  if (!role || role === invite.role || invite.role === "manager") return null;
  return (
    <p className="warning">
      You are a member already, as {role}, and this link does not change that. A manager can.
    </p>
  );
}
