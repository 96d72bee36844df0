import type { ReactNode } from "react";
import type { SettingName } from "./unsavedSettings";
import type { SettingsForm } from "./useSettingsForm";

interface Props {
  form: SettingsForm;
  name: SettingName;
  children(theirs: string): ReactNode;
}

/** Shown when a colleague has saved a setting that this person is changing. */
export function SettingConflict({ form, name, children }: Props) {
  const theirs = form.theirs(name);
  if (theirs === undefined) return null;
  return (
    <div className="warning setting-conflict" role="alert">
      {children(theirs)}
      <div className="row wrap">
        <button type="button" className="button small" onClick={() => form.takeTheirs(name)}>
          Use theirs
        </button>
        <button type="button" className="button small" onClick={() => form.keepMine(name)}>
          Keep mine
        </button>
      </div>
    </div>
  );
}
