/** The dialogs that ask for the details of an action on the selected items. */

import { useState } from "react";
import { RANGES } from "../../api/ranges";
import type { DatasetView, ItemSummary } from "../../api/schema";
import { ActionButton } from "../../ui/ActionButton";
import { Dialog } from "../../ui/dialogs/Dialog";
import { IrreversibleDialog } from "../../ui/dialogs/IrreversibleDialog";
import { Checkbox, Field, Form, Select } from "../../ui/Form";
import { plural } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { useMembers } from "../people/requests";
import { LabelDatalist } from "./LabelDatalist";
import type { Action } from "./requests";

interface Props {
  dataset: DatasetView;
  /** The selection in words, such as "3 items". */
  items: string;
  act(action: Action): Promise<unknown>;
  onClose(): void;
}

export function LabelDialog({ dataset, items, act, onClose }: Props) {
  return (
    <Dialog title={`Label ${items}`} onClose={onClose}>
      <Form action="Set the label" onSubmit={({ label }) => act({ kind: "label", label })}>
        <Field
          label="Label"
          name="label"
          list="labels"
          {...RANGES.SetLabel.label}
          required={false}
          autoComplete="off"
          data-first
          help="Every target (object) in these items gets this label. The votes are not affected."
        />
        <LabelDatalist dataset={dataset} />
      </Form>
      <ActionButton act={() => act({ kind: "label", label: null })}>
        Go back to the labels that they came with
      </ActionButton>
    </Dialog>
  );
}

const SHARES = { train: 80, val: 10, test: 10 };
const SPLIT_METHODS = {
  deal: "Divide by shares",
  train: "All in train",
  val: "All in val",
  test: "All in test",
  "": "No split",
};

export function SplitDialog({ items, act, onClose }: Props) {
  const [method, setMethod] = useState("deal");
  async function save(fields: Record<string, string>) {
    if (method !== "deal")
      return act({ kind: "split", split: (method || null) as ItemSummary["split"] });
    const numbers = Object.entries(fields).map(([name, value]) => [name, Number(value)]);
    const total = Object.keys(SHARES).reduce((sum, split) => sum + Number(fields[split]), 0);
    // The total may be a little off, so that thirds can be typed as 33.
    if (total < 99 || total > 100.5) {
      throw new Error(`The shares add up to ${+total.toFixed(2)}%. Make them add up to 100%.`);
    }
    return act({ kind: "deal", ...Object.fromEntries(numbers) });
  }
  return (
    <Dialog title={`Split ${items}`} onClose={onClose}>
      <Form action="Set the split" onSubmit={save}>
        <Select
          label="How"
          help="A split says what an item is used for: training a model (train), tuning it (val) or testing it (test)."
          options={SPLIT_METHODS}
          onChange={({ target }) => setMethod(target.value)}
        />
        {method === "deal" && (
          <>
            <div className="row">
              {Object.entries(SHARES).map(([split, share]) => (
                <Field
                  key={split}
                  label={`${split}, %`}
                  name={split}
                  type="number"
                  step="any"
                  {...RANGES.Deal.train}
                  defaultValue={share}
                />
              ))}
            </div>
            <Field
              label="Seed"
              name="seed"
              type="number"
              {...RANGES.Deal.seed}
              defaultValue={0}
              help="The same items and seed always give the same split."
            />
            <p className="muted">
              The items of each label are divided in these proportions. Pictures that are identical
              or nearly identical go into the same split.
            </p>
          </>
        )}
      </Form>
    </Dialog>
  );
}

export function AssignDialog({ dataset, items, act, onClose }: Props) {
  const [usernames, setUsernames] = useState<string[]>([]);
  const needed = dataset.votes_needed ?? 1;
  const toggle = (name: string, isChosen: boolean) =>
    setUsernames(
      isChosen ? [...usernames, name] : usernames.filter((username) => username !== name),
    );
  return (
    <Dialog title={`Give ${items} to`} onClose={onClose}>
      <Form
        action={usernames.length ? "Give to these people" : "Give to everyone"}
        onSubmit={() => act({ kind: "give", usernames })}
      >
        <p className="muted">
          The people you choose get these items before any others, and nobody else gets them.
        </p>
        <Loaded query={useMembers(dataset.id)}>
          {(members) => (
            <div className="checks">
              {members
                .filter(
                  (member) =>
                    member.role !== "viewer" && !member.is_removed && !member.is_simulated,
                )
                .map(({ username, participant }) => (
                  <Checkbox
                    key={username}
                    label={participant ?? username}
                    onChange={({ target }) => toggle(username, target.checked)}
                  />
                ))}
            </div>
          )}
        </Loaded>
        {usernames.length > 0 && usernames.length < needed && (
          <p className="warning">
            An item needs {plural(needed, "vote")}. With fewer people, it may stay unfinished until
            you decide it yourself.
          </p>
        )}
      </Form>
    </Dialog>
  );
}

export function DeleteDialog({ items, act, onClose }: Props) {
  return (
    <IrreversibleDialog
      title={`Delete ${items}?`}
      action="Delete for good"
      act={() => act({ kind: "delete" })}
      onClose={onClose}
    >
      <p>
        Their pictures, votes and decisions will be deleted. Existing releases keep their copies,
        and people keep the credit for their work.
      </p>
      <p className="muted">
        If you only want to leave them out of the tasks and the ground truth, set them aside
        instead.
      </p>
    </IrreversibleDialog>
  );
}
