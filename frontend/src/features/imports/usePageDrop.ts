import { useEffect, useEffectEvent, useState } from "react";
import { toasts } from "../../ui/Toasts";
import { type ChosenFile, droppedFiles } from "./chosenFiles";

const isFileInput = (target: EventTarget | null) =>
  target instanceof HTMLInputElement && target.type === "file";

/** A dialog may hold a form, so while one is open only a dialog that asks for files takes them. */
const isBehindDialog = () =>
  document.querySelector("dialog[open]:not(:has(.drop-zone, [data-takes-drops]))") !== null;

/** Receives files that are dropped anywhere on the page. Returns true while some are over it. */
export function usePageDrop(onDrop: (files: ChosenFile[]) => void, isOn = true): boolean {
  const [isOver, setIsOver] = useState(false);
  const take = useEffectEvent(onDrop);
  useEffect(() => {
    function drag(event: DragEvent) {
      const { type, dataTransfer, defaultPrevented: isTaken } = event;
      if (!dataTransfer?.types.includes("Files") || isFileInput(event.target)) return;
      event.preventDefault(); // otherwise the browser would leave the page to open the file
      if (!isOn || isBehindDialog()) return;
      setIsOver(type === "dragover");
      if (type !== "drop" || isTaken) return;
      droppedFiles(dataTransfer).then(take, () => toasts.show("Those files could not be read."));
    }
    const listening = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      window.addEventListener(type, drag, listening);
    }
    return () => listening.abort();
  }, [isOn]);
  return isOver;
}
