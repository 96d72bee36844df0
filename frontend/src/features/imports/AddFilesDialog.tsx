import { useMutation } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { useLocation } from "wouter";
import type { DatasetView } from "../../api/schema";
import { Dialog } from "../../ui/dialogs/Dialog";
import { Select } from "../../ui/Form";
import { USE_HELP, type Use, usesFor } from "./attaching/wording";
import type { ChosenFile } from "./chosenFiles";
import { FileChooser, useFileUpload } from "./FileChooser";
import { OPTION_LABELS } from "./optionLabels";

interface Props {
  dataset: DatasetView;
  dropped: ChosenFile[];
  onClose(): void;
}

/** Uploads the files as soon as they are dropped or chosen, and then opens their preview. */
export function AddFilesDialog({ dataset, dropped, onClose }: Props) {
  const [, navigate] = useLocation();
  const [use, setUse] = useState<Use>("items");
  const { progress, send } = useFileUpload();
  const { mutate, variables, error, isPending } = useMutation({
    mutationFn: (files: ChosenFile[]) => send({ datasetId: dataset.id, use }, files),
  });
  function start(files: ChosenFile[]) {
    if (!files.length || isPending) return;
    mutate(files, { onSuccess: (id) => navigate(`/uploads/${id}`) });
  }
  const startWithDropped = useEffectEvent(() => start(dropped));
  useEffect(() => startWithDropped(), []);
  return (
    <Dialog title="Add files" onClose={onClose}>
      {dataset.progress.items > 0 && (
        <Select
          label={OPTION_LABELS.as}
          options={usesFor(dataset)}
          value={use}
          disabled={isPending}
          onChange={({ target }) => setUse(target.value as Use)}
        />
      )}
      <FileChooser
        help={USE_HELP[use]}
        source={dataset.source ?? "shape"}
        files={variables ?? []}
        progress={progress}
        onChoose={start}
      />
      {error && (
        <>
          <p className="error" role="alert">
            The files did not arrive. {error.message}
          </p>
          <button type="button" className="button" onClick={() => start(variables)}>
            Try again
          </button>
        </>
      )}
    </Dialog>
  );
}
