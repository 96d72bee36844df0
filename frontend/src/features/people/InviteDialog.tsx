import { useState } from "react";
import { api, bodyOf, inDataset } from "../../api/client";
import { refreshAll } from "../../api/queryClient";
import { RANGES } from "../../api/ranges";
import type { InviteLink } from "../../api/schema";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Field, Form, Select, TextArea } from "../../ui/Form";
import { Copyable, SharedLink } from "../../ui/SharedLink";
import { toasts } from "../../ui/Toasts";
import { ROLES } from "../datasets/choiceLabels";
import { EARLY_OUTCOMES } from "./outcomes";
import { addMember } from "./requests";

const LIMIT = { type: "number", ...RANGES.NewInvite.cap, required: false, placeholder: "No limit" };

function ParticipantTerms() {
  return (
    <details>
      <summary>Consent, a cap and a completion code</summary>
      <div className="stack">
        <TextArea
          label="Text to agree to"
          name="consent"
          {...RANGES.NewInvite.consent}
          help="People must agree to this text before they start. You can use Markdown."
        />
        <Field label="Maximum items per person" name="cap" {...LIMIT} />
        <Field
          label="Completion code"
          name="code"
          {...RANGES.NewInvite.completion_code}
          required={false}
        />
        <Field
          label="Completion address"
          name="url"
          type="url"
          required={false}
          help="People see the code and the address once they have done all their items, or nothing is left for them."
        />
        <details>
          <summary>Codes for those who do not finish</summary>
          <div className="stack">
            <small>
              On Prolific, make a completion path for each of these cases. If you leave a code
              empty, people get a default word such as NOTHINGLEFT, and no address.
            </small>
            {Object.entries(EARLY_OUTCOMES).map(([outcome, label]) => (
              <Field
                key={outcome}
                label={label}
                name={outcome}
                {...RANGES.NewInvite.completion_code}
                required={false}
              />
            ))}
          </div>
        </details>
      </div>
    </details>
  );
}

export function InviteDialog({ datasetId, onClose }: { datasetId: number; onClose(): void }) {
  const [role, setRole] = useState<InviteLink["role"]>("annotator");
  const [link, setLink] = useState<InviteLink>();
  const dataset = inDataset(datasetId);

  async function create(fields: Record<string, string>) {
    const { days, max_uses, cap, consent, code, url } = fields;
    const codes = Object.keys(EARLY_OUTCOMES).map((outcome) => [outcome, fields[outcome]?.trim()]);
    const body = {
      role,
      days: Number(days),
      max_uses: Number(max_uses) || null,
      cap: Number(cap) || null,
      consent,
      completion_code: code?.trim() || null,
      completion_url: url || null,
      outcome_codes: Object.fromEntries(codes.filter(([, code]) => code)),
    };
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
        <>
          <SharedLink label="Invite link" grants="join" url={link.url} until={link.expires_at} />
          {role === "annotator" && (
            <details open={Boolean(link.completion_code || link.completion_url)}>
              <summary>For Prolific or MTurk</summary>
              <Copyable label="Study link" value={`${link.url}?participant={{%PROLIFIC_PID%}}`}>
                Use this link on Prolific, which fills in each person's ID. People then start
                without a username or password.
              </Copyable>
              <Copyable label="Survey link" value={`${link.url}?workerId=`}>
                Use this link on MTurk, or on any platform that does not pass an ID. The page asks
                each person for their ID.
              </Copyable>
            </details>
          )}
        </>
      ) : (
        <Form action="Create a link" onSubmit={create}>
          <div className="pair even">
            <Field
              label="Days until it expires"
              name="days"
              type="number"
              min={1}
              {...RANGES.NewInvite.days}
              defaultValue={14}
            />
            <Field label="Maximum people" name="max_uses" {...LIMIT} />
          </div>
          {role === "annotator" && <ParticipantTerms />}
        </Form>
      )}
      <Form action="Add" onSubmit={add} quiet>
        <Field label="Or add someone who has an account" name="username" placeholder="Username" />
      </Form>
    </Dialog>
  );
}
