import { useEffect, useRef, useState } from "react";
import { hasStatus } from "../../../api/errors";
import { queryClient, refreshAll } from "../../../api/queryClient";
import type { DatasetView } from "../../../api/schema";
import { useSignedIn } from "../../../saving/SignedIn";
import { changeDataset } from "../requests";
import {
  afterSaving,
  changeOf,
  hasConflict,
  keepMyEdit,
  type SettingName,
  stillUnsaved,
  textOf,
  type UnsavedSettings,
  withText,
} from "./unsavedSettings";

export type SettingsForm = ReturnType<typeof useSettingsForm>;

/** The state of a form of settings. Unsaved edits survive a reload and a visit to another page. */
export function useSettingsForm(dataset: DatasetView, form: string) {
  const key = `midrib:unsaved:${form}:${useSignedIn().account.id}:${dataset.id}`;
  const [kept, setKept] = useState<UnsavedSettings>(() =>
    JSON.parse(sessionStorage.getItem(key) ?? "{}"),
  );
  const [isSaving, setIsSaving] = useState(false);
  const unsaved = stillUnsaved(kept, dataset);
  if (unsaved !== kept) setKept(unsaved);
  useEffect(() => {
    try {
      sessionStorage.setItem(key, JSON.stringify(unsaved));
    } catch {
      // The storage is full. The form still works, and only a reload loses what was typed.
    }
  }, [key, unsaved]);
  // `edit` may be called much later, when a picture's upload ends, and needs the latest values.
  const latest = useRef(dataset);
  latest.current = dataset;

  const storedText = (name: SettingName) => textOf(name, latest.current[name]);
  const edit = (name: SettingName, change: (text: string) => string) =>
    setKept((edits) =>
      withText(edits, latest.current, name, change(edits[name]?.text ?? storedText(name))),
    );

  async function save() {
    const { as_read, ...values } = changeOf(unsaved);
    setIsSaving(true);
    try {
      await changeDataset(dataset.id, { ...values, as_read });
      queryClient.setQueryData(["dataset", dataset.id], { ...dataset, ...values });
      await refreshAll();
      setKept((edits) => afterSaving(edits, unsaved));
    } catch (error) {
      if (hasStatus(error, 409)) await refreshAll();
      throw error;
    } finally {
      setIsSaving(false);
    }
  }

  return {
    isChanged: Object.keys(unsaved).length > 0,
    text: (name: SettingName) => unsaved[name]?.text ?? storedText(name),
    /** The value that someone else saved after this person began to edit the setting. */
    theirs: (name: SettingName) =>
      !isSaving && hasConflict(unsaved, dataset, name) ? storedText(name) : undefined,
    edit,
    keepMine: (name: SettingName) => setKept((edits) => keepMyEdit(edits, dataset, name)),
    takeTheirs: (name: SettingName) => edit(name, () => storedText(name)),
    save,
  };
}
