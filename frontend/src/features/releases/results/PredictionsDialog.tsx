import { useState } from "react";
import { refreshAll } from "../../../api/queryClient";
import type { ReleaseView } from "../../../api/schema";
import { Dialog } from "../../../ui/dialogs/Dialog";
import { Field, Form, Select } from "../../../ui/Form";
import { plural } from "../../../ui/format";
import { type ChosenFile, chosenFiles } from "../../imports/chosenFiles";
import { sendPredictions } from "./requests";
import { SPLITS } from "./splits";

interface Props {
  release: ReleaseView;
  files: ChosenFile[];
  onChoose(files: ChosenFile[]): void;
  onClose(): void;
}

export const splitsToScore = ({ card }: ReleaseView) =>
  Object.entries(SPLITS).filter(([split]) => !split || card?.splits?.[split]);

export function PredictionsDialog({ release, files, onChoose, onClose }: Props) {
  const splits = splitsToScore(release);
  const [sent, setSent] = useState<number>();
  async function send({ name, split }: Record<string, string>) {
    await sendPredictions(release.id, files, { name, split }, setSent).finally(() =>
      setSent(undefined),
    );
    await refreshAll();
    onClose();
  }
  return (
    <Dialog title="Score predictions" onClose={onClose}>
      <Form action="Upload and score" onSubmit={send}>
        <div className="stack tight" data-takes-drops>
          <Field
            label="Zip of predictions"
            type="file"
            accept=".zip"
            required={!files.length}
            onChange={({ target }) => onChoose(chosenFiles(target.files))}
            help="The zip needs a PNG or .mat file for each item, with the item's name and size. Each can be a black and white skeleton or a map of probabilities."
          />
          {files.length > 0 && (
            <p>
              To score: <strong>{files[0].origin}</strong>
              {files.length > 1 && `, ${plural(files.length, "file")}`}
            </p>
          )}
        </div>
        <Field
          label="Detector"
          name="name"
          maxLength={120}
          required={false}
          placeholder="The zip's name"
        />
        {splits.length > 1 && (
          <Select label="Score against" name="split" options={Object.fromEntries(splits)} />
        )}
        {sent !== undefined && <progress aria-label="Sent" value={sent} />}
      </Form>
    </Dialog>
  );
}
