/**
 * A manager's unsaved edits to a dataset's settings. A setting that they have not edited has no
 * entry, so it shows the server's value.
 */

import type { ChangeableSettings, DatasetChange } from "../../../api/schema";
import { labelsOf, textOfLabels } from "./scale";

export type SettingName = keyof ChangeableSettings;
type Value = ChangeableSettings[SettingName];

/** `read` is what the setting was when they began to type. */
export type UnsavedSettings = Partial<Record<SettingName, { text: string; read: Value }>>;

const SHARES: SettingName[] = ["extra_votes_below", "pass_agreement", "gold_share", "check_share"];
const OPTIONAL_NUMBERS: SettingName[] = ["accept_score", "pixel_size", "pixel_height"];

/** A share is stored from 0 to 1, and shown as a percentage. */
export const isShare = (name: SettingName) => SHARES.includes(name);

export function textOf(name: SettingName, value: Value): string {
  if (Array.isArray(value)) return textOfLabels(value);
  return String(isShare(name) ? Number((100 * Number(value)).toFixed(4)) : (value ?? ""));
}

function parsed(name: SettingName, text: string, like: Value): Value {
  if (name === "labels") return labelsOf(text);
  if (OPTIONAL_NUMBERS.includes(name)) return text ? Number(text) : null;
  if (typeof like === "number") return Number(text) / (isShare(name) ? 100 : 1);
  return typeof like === "boolean" ? text === "true" : text;
}

const entriesOf = (unsaved: UnsavedSettings) =>
  Object.entries(unsaved) as [SettingName, NonNullable<UnsavedSettings[SettingName]>][];

export function withText(
  unsaved: UnsavedSettings,
  stored: ChangeableSettings,
  name: SettingName,
  text: string,
): UnsavedSettings {
  const { read } = unsaved[name] ?? { read: stored[name] };
  return stillUnsaved({ ...unsaved, [name]: { text, read } }, stored);
}

/** Drops the edits that equal the stored value. Returns the same object if there are none. */
export function stillUnsaved(
  unsaved: UnsavedSettings,
  stored: ChangeableSettings,
): UnsavedSettings {
  const entries = entriesOf(unsaved);
  const left = entries.filter(([name, { text }]) => text !== textOf(name, stored[name]));
  return left.length === entries.length ? unsaved : Object.fromEntries(left);
}

export function hasConflict(
  unsaved: UnsavedSettings,
  stored: ChangeableSettings,
  name: SettingName,
): boolean {
  return name in unsaved && textOf(name, unsaved[name]?.read) !== textOf(name, stored[name]);
}

/** The person has seen the stored value, and means to replace it. */
export function keepMyEdit(
  unsaved: UnsavedSettings,
  stored: ChangeableSettings,
  name: SettingName,
): UnsavedSettings {
  return { ...unsaved, [name]: { ...unsaved[name], read: stored[name] } };
}

export function changeOf(unsaved: UnsavedSettings): DatasetChange {
  const entries = entriesOf(unsaved);
  return {
    ...Object.fromEntries(
      entries.map(([name, edit]) => [name, parsed(name, edit.text, edit.read)]),
    ),
    as_read: Object.fromEntries(entries.map(([name, { read }]) => [name, read])),
  };
}

/** Keeps the edits that were typed while `sent` was being saved, as changes to the saved values. */
export function afterSaving(unsaved: UnsavedSettings, sent: UnsavedSettings): UnsavedSettings {
  const saved = changeOf(sent);
  return Object.fromEntries(
    entriesOf(unsaved)
      .filter(([name, { text }]) => text !== sent[name]?.text)
      .map(([name, edit]) => [name, name in sent ? { ...edit, read: saved[name] } : edit]),
  );
}
