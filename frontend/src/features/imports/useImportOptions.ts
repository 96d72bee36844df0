import { useEffect, useRef, useState } from "react";
import type { PreviewView } from "../../api/schema";
import { changeOptions } from "./requests";

export type Options = PreviewView["options"];
export type OptionsDraft = ReturnType<typeof useImportOptions>;

const TYPING_MS = 700;

/** Holds the import options and sends each change in order. `isSent` says that all have arrived. */
export function useImportOptions(uploadId: number, stored: Options) {
  const [edit, setEdit] = useState<{ options: Options; delay: number }>();
  const [error, setError] = useState<string>();
  const sending = useRef<Promise<unknown>>(Promise.resolve());
  const options = edit?.options ?? stored;
  useEffect(() => {
    if (!edit) return;
    let isLatest = true;
    async function send(changed: Options) {
      try {
        if (isLatest) await changeOptions(uploadId, changed);
        if (isLatest) setEdit(undefined);
        setError(undefined);
      } catch (failure) {
        if (isLatest) setError((failure as Error).message);
      }
    }
    const timer = setTimeout(() => {
      sending.current = sending.current.then(() => send(edit.options));
    }, edit.delay);
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [edit, uploadId]);
  const after = (delay: number) => (changes: Partial<Options>) =>
    setEdit({ options: { ...options, ...changes }, delay });
  return { options, error, isSent: !edit, change: after(0), type: after(TYPING_MS) };
}
