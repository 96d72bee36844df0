import { useMutation } from "@tanstack/react-query";
import { Check, Plus, Trash2, X } from "lucide-react";
import { RANGES } from "../../../api/ranges";
import type { Assistance } from "../../../api/schema";
import { ActionButton } from "../../../ui/ActionButton";
import { firstClick } from "../../../ui/input/firstClick";
import type { Command } from "../../shared/controls";
import { CommandButton, Key, useControls } from "../../shared/panels/CommandButton";
import { COMMANDS, type ObjectControls, type OutlineControls } from "../commands";
import { retryProposals, takeNewerProposals } from "../requests";

export const MAKERS: Record<NonNullable<Assistance["made_by"]> | "ridges", string> = {
  ridges: "From the ridge filter, which needs no training.",
  general: "From a general model of everyday objects.",
  dataset: "From this dataset's own model.",
  upload: "From predictions that a manager uploaded.",
};

export function SentBackPanel({ reasons }: { reasons: string[] }) {
  if (!reasons.length) return null;
  return (
    <section className="panel sent-back" aria-label="Sent back">
      <p>
        <strong>Sent back:</strong> {reasons.join("; ")}
      </p>
    </section>
  );
}

/** `explanation` stands in the place of an empty list. */
export function TargetsPanel(props: { addTarget: Command<never>; explanation: string }) {
  const { editor } = useControls<OutlineControls>();
  const { targets, active } = editor.scene;
  return (
    <section className="panel" aria-label="Targets">
      <div className="row">
        <h2>Targets</h2>
        <span className="spacer" />
        <CommandButton of={props.addTarget} icon={Plus} className="button small">
          New
        </CommandButton>
      </div>
      {!targets.length && <small>{props.explanation}</small>}
      {targets.map((target, index) => (
        <div key={target.key} className="entry" aria-current={target.key === active}>
          <button
            type="button"
            className="icon-button"
            aria-label={`Target ${index + 1}`}
            onClick={() => editor.activate(target.key)}
          >
            {index + 1}
          </button>
          <input
            aria-label={`Label of target ${index + 1}`}
            placeholder="Label (optional)"
            {...RANGES.OutlineAnswer.label}
            value={target.label}
            onFocus={() => editor.activate(target.key)}
            onChange={({ target: { value } }) =>
              editor.put({ ...target, label: value.replace(/\p{Cc}/gu, " ") }, `${target.key}`)
            }
            onKeyDown={({ key, currentTarget }) =>
              (key === "Enter" || key === "Escape") && currentTarget.blur()
            }
          />
          <button
            type="button"
            className="icon-button"
            aria-label={`Remove target ${index + 1}`}
            onClick={firstClick(() => editor.remove(target.key))}
          >
            <Trash2 aria-hidden />
          </button>
        </div>
      ))}
    </section>
  );
}

export function ProposalsPanel({
  taskId,
  assistance,
}: {
  taskId: number;
  assistance?: Assistance;
}) {
  const { editor, tool, chooseTool } = useControls<ObjectControls>();
  const { openProposals, currentProposal: pointed } = editor;
  const newer = assistance?.newer;
  return (
    <section className="panel" aria-label="Proposals">
      <h2>
        Proposals
        {pointed && (
          <span className="wide-only">
            <Key of={COMMANDS.accept} /> accepts, <Key of={COMMANDS.drop} /> drops
          </span>
        )}
      </h2>
      {assistance?.made_by && openProposals.length > 0 && (
        <small>{MAKERS[assistance.made_by]}</small>
      )}
      {newer && (
        <ActionButton className="button small" act={() => takeNewerProposals(taskId, newer.id)}>
          Show the newer proposals
        </ActionButton>
      )}
      {openProposals.map((proposal) => (
        <div key={proposal.index} className="entry proposal" aria-current={proposal === pointed}>
          <button
            type="button"
            className="clipped"
            onPointerEnter={() => editor.pointAt(proposal)}
            onClick={() => {
              if (tool !== "adjust") chooseTool("adjust");
              editor.pointAt(proposal);
            }}
          >
            {proposal.label} <span className="muted">{Math.floor(100 * proposal.score)}%</span>
          </button>
          <button
            type="button"
            className="icon-button"
            aria-label={`Accept ${proposal.label}`}
            onClick={firstClick(() => editor.accept(proposal))}
          >
            <Check aria-hidden />
          </button>
          <button
            type="button"
            className="icon-button"
            aria-label={`Drop ${proposal.label}`}
            onClick={firstClick(() => editor.drop(proposal))}
          >
            <X aria-hidden />
          </button>
        </div>
      ))}
      {!openProposals.length && assistance && !newer && (
        <NoProposals taskId={taskId} assistance={assistance} />
      )}
    </section>
  );
}

function NoProposals({ taskId, assistance }: { taskId: number; assistance: Assistance }) {
  const retry = useMutation({ mutationFn: () => retryProposals(taskId) });
  switch (assistance.state) {
    case "ready":
      return (
        <small>
          {assistance.proposals.length
            ? "No proposals are left."
            : "The model found no objects to propose."}
        </small>
      );
    case "waiting":
      return (
        <small>
          The model has not reached this photograph yet. You can outline by hand without waiting.
        </small>
      );
    case "no_worker":
      return (
        <small>
          No model worker is running, so outline by hand. To get proposals and the Include tool,
          whoever runs this server can run <code>pip install '.[models]'</code> and then restart the
          server or its worker.
        </small>
      );
    case "failed":
      return (
        <>
          <small role="alert">{assistance.failure}</small>
          <button type="button" className="button small" onClick={() => retry.mutate()}>
            Retry
          </button>
        </>
      );
  }
}
