import { useState } from "react";
import { useSearchParams } from "wouter";
import { api, bodyOf } from "../../api/client";
import { hasStatus } from "../../api/errors";
import { refreshAll } from "../../api/queryClient";
import { RANGES } from "../../api/ranges";
import type { Account, InviteView } from "../../api/schema";
import { Checkbox, Field, Form } from "../../ui/Form";
import { plural } from "../../ui/format";
import { Prose } from "../../ui/Guidelines";
import { Loaded } from "../../ui/Loaded";
import { SignedOutPage } from "../../ui/Page";
import { useDatasets } from "../datasets/requests";
import { CompletionCode } from "../people/CompletionCode";
import { forgetStartKey, startKey } from "../people/startKey";
import { loadFreshPage } from "./navigation";
import { exchangeToken, useInvite } from "./requests";

const INVITATIONS = {
  manager: "You are invited to manage this dataset.",
  annotator:
    "You are invited to help make skeletons, the lines that run along the middle of a shape. Each shape takes a few seconds.",
  viewer: "You are invited to view this dataset and to download its ground truth.",
};

/** The query parameters in which Midrib, Prolific and MTurk pass a participant's ID. */
const ID_PARAMETERS = ["participant", "PROLIFIC_PID", "workerId"];
/** Matches a placeholder that the platform did not replace with an ID. */
const PLACEHOLDER = /[{}%$]|^ASSIGNMENT_ID_NOT_AVAILABLE$/;

export function JoinPage({ code, account }: { code: string; account: Account | null }) {
  const query = useInvite(code);
  const [search] = useSearchParams();
  const ids = ID_PARAMETERS.map((name) => search.get(name)?.trim());
  const participant = ids.find((id) => id && !PLACEHOLDER.test(id));
  const asksForId = ids.some((id) => id !== undefined);
  const isPreview = search.get("assignmentId") === "ASSIGNMENT_ID_NOT_AVAILABLE";
  return (
    <SignedOutPage
      title={query.data ? `Join ${query.data.dataset_name}` : "Join a dataset"}
      wide={Boolean(query.data?.consent)}
    >
      <Loaded query={query}>
        {(invite) =>
          isPreview ? (
            <p>
              This is a preview. Accept the task (HIT) on Mechanical Turk, and then open this link
              again.
            </p>
          ) : (
            <Invitation {...{ code, invite, account, participant, asksForId }} />
          )
        }
      </Loaded>
      {account?.participant && hasStatus(query.error, 404) && (
        <p className="muted">
          If you have already joined, you do not need a new link. Your work and your completion code
          are in your list of datasets.
        </p>
      )}
    </SignedOutPage>
  );
}

interface Props {
  code: string;
  invite: InviteView;
  account: Account | null;
  participant?: string;
  /** Whether the link has a parameter for an ID, even an empty one. */
  asksForId: boolean;
}

function Invitation(props: Props) {
  const { invite, account, participant, asksForId } = props;
  const [isDeclining, setIsDeclining] = useState(false);
  const isFull = invite.is_full && !isSignedInAs(participant ?? account?.participant, props);
  const needsId =
    invite.is_paid && invite.role === "annotator" && (!account || account.participant);
  return (
    <>
      <p className="muted">
        {INVITATIONS[invite.role]}{" "}
        {invite.cap && `You are asked to do ${plural(invite.cap, "item")}.`}
      </p>
      {isFull && (
        <>
          <p className="warning">
            All the places on this invitation are taken. Only people who have already joined can
            continue.
            {invite.if_full &&
              " A place may become free within a few minutes. If you do not wish to wait, use this code."}
          </p>
          <CompletionCode of={invite.if_full} />
        </>
      )}
      <Prose label="Consent" text={invite.consent} />
      {asksForId || needsId ? <JoinAsParticipant {...props} /> : <JoinAsMember {...props} />}
      {needsId && !asksForId && (
        <details>
          <summary>Join with a name and a password</summary>
          <JoinWithNewAccount {...props} />
        </details>
      )}
      {invite.if_declined && !isFull && (
        <details onToggle={({ currentTarget }) => setIsDeclining(currentTarget.open)}>
          <summary>I do not agree</summary>
          {isDeclining && (
            <div className="stack">
              <p>
                If you do not agree, do not start. Return to the site that sent you, and enter this
                code.
              </p>
              <CompletionCode of={invite.if_declined} />
            </div>
          )}
        </details>
      )}
    </>
  );
}

function isSignedInAs(id: string | null | undefined, { account, invite }: Props): boolean {
  const mayJoin = [null, invite.dataset_id].includes(account?.only_dataset ?? null);
  return mayJoin && Boolean(id) && account?.participant?.toLowerCase() === id?.toLowerCase();
}

function JoinAsParticipant(props: Props) {
  const { code, invite, account, participant } = props;
  const params = { path: { code } };
  const isKnown = isSignedInAs(participant ?? account?.participant, props);

  async function start(fields: Record<string, string>) {
    const body = { participant: participant ?? fields.id.trim(), agrees: Boolean(fields.agrees) };
    if (isSignedInAs(body.participant, props)) {
      await bodyOf(api.POST("/api/v1/invites/{code}/join", { params, body }));
    } else {
      const request = { params, body: { ...body, start_key: startKey() } };
      const { token } = await bodyOf(api.POST("/api/v1/invites/{code}/participate", request));
      await exchangeToken(token);
    }
    forgetStartKey();
    loadFreshPage(`/datasets/${invite.dataset_id}/${invite.is_study ? "pick" : "prune"}`);
  }

  function showIfFull(error: unknown) {
    if (hasStatus(error, 409)) refreshAll();
    throw error;
  }

  return (
    <Form
      action={isKnown ? "Go on" : "Start"}
      onSubmit={(fields) => start(fields).catch(showIfFull)}
    >
      {!participant && (
        <Field
          label="Your worker or participant ID"
          name="id"
          {...RANGES.Participation.participant}
          defaultValue={account?.participant ?? ""}
          autoCapitalize="none"
          help="Copy it from the site that sent you. The researcher uses it to pay you."
        />
      )}
      <Consent invite={invite} />
      <p className="muted">
        {participant && (
          <>
            Your ID is <bdi>{participant}</bdi>.{" "}
          </>
        )}
        You do not need a password. Stay in this browser until you have finished.
      </p>
      {account && !isKnown && (
        <p className="warning">
          If you start, <bdi>{account.username}</bdi> will be signed out of this browser.
        </p>
      )}
    </Form>
  );
}

function JoinAsMember(props: Props) {
  const { code, invite, account } = props;

  async function join({ agrees }: Record<string, string>) {
    const request = { params: { path: { code } }, body: { agrees: Boolean(agrees) } };
    await bodyOf(api.POST("/api/v1/invites/{code}/join", request));
    loadFreshPage(`/datasets/${invite.dataset_id}`);
  }

  if (!account || account.only_dataset !== null) return <JoinWithNewAccount {...props} />;
  return (
    <>
      <UnchangedRoleWarning invite={invite} />
      <Form action={`Join as ${account.username}`} onSubmit={join}>
        <Consent invite={invite} />
      </Form>
      <details>
        <summary>Join as someone else</summary>
        <JoinWithNewAccount {...props} />
      </details>
    </>
  );
}

function JoinWithNewAccount({ code, invite }: Props) {
  async function join({ username, password, agrees }: Record<string, string>) {
    const body = { username, password, agrees: Boolean(agrees) };
    const request = { params: { path: { code } }, body };
    await exchangeToken((await bodyOf(api.POST("/api/v1/invites/{code}/accept", request))).token);
    loadFreshPage(`/datasets/${invite.dataset_id}`);
  }

  return (
    <Form action="Join" onSubmit={join}>
      <Field label="Username" name="username" autoComplete="username" autoCapitalize="none" />
      <Field
        label="Password"
        name="password"
        type="password"
        autoComplete="new-password"
        help="Use at least 8 characters. If you already have an account here, enter its username and password."
      />
      <Consent invite={invite} />
    </Form>
  );
}

function Consent({ invite }: { invite: InviteView }) {
  if (!invite.consent.trim()) return null;
  return <Checkbox label="I have read this, and I agree" name="agrees" required />;
}

/** An invite can promote a member to manager, but it never changes a role in any other way. */
function UnchangedRoleWarning({ invite }: { invite: InviteView }) {
  const role = useDatasets().data?.find(({ id }) => id === invite.dataset_id)?.role;
  if (!role || role === invite.role || invite.role === "manager") return null;
  return (
    <p className="warning">
      You are already a member, with the role {role}. This link does not change your role, but a
      manager can.
    </p>
  );
}
