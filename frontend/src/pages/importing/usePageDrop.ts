import { useEffect, useEffectEvent, useState } from "react";
import { toasts } from "../../ui/Toasts";
import { type ChosenFile, droppedFiles } from "./dropping";

/** Takes the files that are dropped anywhere on the page. True while some are held over it. */
export function usePageDrop(onDrop: (files: ChosenFile[]) => void, isOn = true): boolean {
  const [isOver, setIsOver] = useState(false);
  const take = useEffectEvent(onDrop);
  useEffect(() => {
    if (!isOn) return;
    function drag(event: DragEvent) {
      const { type, dataTransfer, defaultPrevented: isTaken } = event;
      if (!dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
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
