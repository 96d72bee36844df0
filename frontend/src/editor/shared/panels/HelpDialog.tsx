/** The editor's dialogs. */

import { useState } from "react";
import { useDataset } from "../../../api/queries";
import { RANGES } from "../../../api/ranges";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Guidelines } from "../../../ui/Guidelines";
import { keyName } from "../../../ui/input/keyboard";
import { NETWORK_GROUPS } from "../../network/commands";
import { GROUPS as OUTLINING } from "../../outlining/commands";
import { GROUPS as PRUNING } from "../../pruning/commands";
import type { Command } from "../controls";

type Kind = "prune" | "outline";

const MOVING = [
  ["Scroll or pinch", "Zoom"],
  ["Right-drag or two fingers", "Move the picture"],
];

const HELP = {
  prune: {
    aim: "Keep one branch for each part that you would name, such as a leg, a tail or a horn, and prune the rest. Aim for the simplest skeleton that keeps the error (RE) low.",
    gestures: [
      ["Click or tap a branch", "Select it; Shift-click or tap for more"],
      ["Double-click a branch", "Prune it"],
      ["Drag across branches", "Cut them all"],
      ["Click near the boundary", "Grow the branch that leads there"],
      ["Box tool: click or tap an endpoint", "Box it, or take its box away"],
    ],
    groups: PRUNING,
  },
  network: {
    aim: "Make each vessel, root or crack one strand. Walk through the doubtful places, and say at each whether the strands join or cross. Prune what is no branch, and flag a gap or a false bridge.",
    gestures: [
      ["Point at a branch, or tap it", "Its strand lights up, with its length and width"],
      ["Then press a label's number", "Label that strand, or take the label off"],
      ["Drag across branches", "Prune them, or cut them out of their loops"],
      ["Click a dashed branch", "Put it back"],
      ["Crossing tool: click a junction", "Go through the ways to read it"],
    ],
    groups: NETWORK_GROUPS,
  },
  outline: {
    aim: "Outline each object that should get a skeleton. Thin parts matter most: a leg that is missing here cannot get a branch later.",
    gestures: [
      ["Click a dashed outline", "Accept that proposal"],
      ["Drag a handle, or the outline", "Correct it; double-click deletes a handle"],
      ["Include: click, or drag a box", "The model outlines the object there"],
      ["Shift", "Turns Include into Exclude, and Brush into Eraser"],
    ],
    groups: OUTLINING,
  },
};

export function HelpDialog(props: { datasetId: number; kind: Kind; onClose(): void }) {
  const { datasetId, kind, onClose } = props;
  const { guidelines, structure = "shape" } = useDataset(datasetId, { live: false }).data ?? {};
  const help = HELP[kind === "prune" && structure !== "shape" ? "network" : kind];
  const { aim, gestures } = help;
  const groups: Record<string, Record<string, Command<never>>> = help.groups;
  return (
    <Dialog title={`How to ${kind}`} onClose={onClose} wide>
      {guidelines?.trim() ? <Guidelines datasetId={datasetId} text={guidelines} /> : <p>{aim}</p>}
      <div className="shortcuts">
        <section>
          <h3>Pointer</h3>
          <dl className="gestures">
            {[...gestures, ...MOVING].map(([gesture, effect]) => (
              <div key={gesture}>
                <dt>{gesture}</dt>
                <dd>{effect}</dd>
              </div>
            ))}
          </dl>
        </section>
        {Object.entries(groups).map(([group, commands]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {Object.values(commands).map(({ label, keys }) => (
                <div key={keys[0]}>
                  <dt>{label}</dt>
                  <dd>
                    <kbd>{keyName(keys[0])}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}

const REASONS = {
  prune: [
    "It has a hole that should not be there",
    "It has a speck or a stray part",
    "It has a gap or a false bridge",
    "Object and background are swapped",
    "The outline is wrong",
  ],
  outline: ["The photograph is damaged or too unclear", "I cannot tell which objects are meant"],
};

interface FlagProps {
  datasetId: number;
  kind: Kind;
  onFlag(reason: string): void;
  onClose(): void;
}

export function FlagDialog({ datasetId, kind, onFlag, onClose }: FlagProps) {
  const [reason, setReason] = useState("");
  const isSentBack =
    useDataset(datasetId, { live: false }).data?.source === "image" && kind === "prune";
  return (
    <Dialog
      title={`What is wrong with this ${kind === "prune" ? "shape" : "photograph"}?`}
      onClose={onClose}
    >
      <p className="muted">
        {isSentBack ? "It goes back to be outlined again" : "A manager will look at it"}, and you go
        on to the next one.
      </p>
      <div className="choices">
        {REASONS[kind].map((common) => (
          <button key={common} type="button" className="button" onClick={() => onFlag(common)}>
            {common}
          </button>
        ))}
      </div>
      <form className="row" action={() => onFlag(reason)}>
        <input
          aria-label="Another reason"
          placeholder="Another reason"
          {...RANGES.Flag.reason}
          value={reason}
          onChange={(event) => setReason(event.target.value.replace(/\p{Cc}/gu, " "))}
        />
        <button type="submit" className="button primary" disabled={!reason.trim()}>
          Flag
        </button>
      </form>
    </Dialog>
  );
}

export function NoTargetDialog({ onConfirm, onClose }: { onConfirm(): void; onClose(): void }) {
  return (
    <Dialog title="No target here?" onClose={onClose}>
      <p className="muted">The photograph is closed with no skeleton, and nobody prunes it.</p>
      <button type="button" className="button primary" data-first onClick={onConfirm}>
        Close it with no target
      </button>
    </Dialog>
  );
}
