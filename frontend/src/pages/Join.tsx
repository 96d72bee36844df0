import { useSearchParams } from "wouter";
import { api, bodyOf } from "../api/client";
import { useDatasets, useInvite } from "../api/queries";
import type { Account, InviteView } from "../api/schema";
import { Check, Field, Form } from "../ui/Form";
import { plural } from "../ui/format";
import { Prose } from "../ui/Guidelines";
import { Loaded } from "../ui/Loaded";
import { Doorway } from "../ui/Page";
import { enter, exchangeToken } from "./SignIn";

const INVITATIONS = {
  manager: "You are invited to manage this dataset.",
  annotator: "You are invited to help with the skeletons of shapes. Each takes a few seconds.",
  viewer: "You are invited to follow this dataset and to download its ground truth.",
};

/** Ours, Prolific's and MTurk's. */
const ID_PARAMETERS = ["participant", "PROLIFIC_PID", "workerId"];

export function Join({ code, account }: { code: string; account: Account | null }) {
  const query = useInvite(code);
  const [search] = useSearchParams();
  const participant = ID_PARAMETERS.map((name) => search.get(name)?.trim()).find(Boolean);
  return (
    <Doorway
      title={query.data ? `Join ${query.data.dataset_name}` : "Join a dataset"}
      wide={Boolean(query.data?.consent)}
    >
      <Loaded query={query}>
        {(invite) => <Invitation {...{ code, invite, account, participant }} />}
      </Loaded>
    </Doorway>
  );
}

interface Props {
  code: string;
  invite: InviteView;
  account: Account | null;
  participant?: string;
}

function Invitation({ code, invite, account, participant }: Props) {
  const params = { path: { code } };
  const work = invite.is_study ? "/pick" : "/prune";
  const open = () => enter(`/datasets/${invite.dataset_id}${participant ? work : ""}`);
  const consent = invite.consent.trim() && (
    <Check label="I have read this, and I agree" name="agrees" required />
  );

  async function joinAsNew({ username, password, agrees }: Record<string, string>) {
    const body = { username, password, agrees: Boolean(agrees) };
    const { token } = await bodyOf(api.POST("/api/v1/invites/{code}/accept", { params, body }));
    await exchangeToken(token);
    open();
  }
  async function joinAsSelf({ agrees }: Record<string, string>) {
    const body = { participant, agrees: Boolean(agrees) };
    await bodyOf(api.POST("/api/v1/invites/{code}/join", { params, body }));
    open();
  }
  async function participate({ agrees }: Record<string, string>) {
    const body = { participant: participant ?? "", agrees: Boolean(agrees) };
    const { token } = await bodyOf(
      api.POST("/api/v1/invites/{code}/participate", { params, body }),
    );
    await exchangeToken(token);
    open();
  }

  const isOwnId = account?.participant?.toLowerCase() === participant?.toLowerCase();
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
      {consent}
    </Form>
  );
  return (
    <>
      <p className="muted">
        {INVITATIONS[invite.role]} {invite.cap && `Your share is ${plural(invite.cap, "item")}.`}
      </p>
      {invite.is_full && !(participant && isOwnId) && (
        <p className="warning">All its places are taken. Only those who have joined can go on.</p>
      )}
      <Prose label="Consent" text={invite.consent} />
      {participant ? (
        <Form action={isOwnId ? "Go on" : "Start"} onSubmit={isOwnId ? joinAsSelf : participate}>
          {consent}
          <p className="muted">
            Your ID is <bdi>{participant}</bdi>. You need no password. Stay in this browser until
            you have finished.
          </p>
          {account && !isOwnId && (
            <p className="warning">
              Starting signs <bdi>{account.username}</bdi> out of this browser.
            </p>
          )}
        </Form>
      ) : account ? (
        <>
          <KeptRole invite={invite} />
          <Form action={`Join as ${account.username}`} onSubmit={joinAsSelf}>
            {consent}
          </Form>
          <details>
            <summary>Join as someone else</summary>
            {newAccount}
          </details>
        </>
      ) : (
        newAccount
      )}
    </>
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
