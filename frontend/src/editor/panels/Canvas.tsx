import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { type Layer, Stage } from "../canvas/stage";
import type { Editable } from "../controls";
import type { Box } from "../model/points";
import { listenToPointers, type Tool } from "../tools/pointer";
import { useControls } from "./CommandButton";

interface Props {
  layers: Layer[];
  tool: Tool<Editable>;
  /** What fills the window at first. */
  box: Box;
  cursor: string;
  label: string;
}

export function Canvas({ layers, tool, box, cursor, label }: Props) {
  const { editor, viewport } = useControls();
  const frame = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const own = frame.current as HTMLDivElement;
    const measure = () => viewport.resize(own.clientWidth, own.clientHeight);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(own);
    return () => observer.disconnect();
  }, [viewport]);

  useLayoutEffect(() => viewport.fit(box), [viewport, box]);

  useLayoutEffect(() => {
    const canvases = [...(frame.current as HTMLDivElement).querySelectorAll("canvas")];
    const stage = new Stage(canvases, layers, editor, viewport);
    return () => stage.close();
  }, [editor, viewport, layers]);

  useEffect(
    () => listenToPointers(frame.current as HTMLDivElement, editor, viewport, tool),
    [editor, viewport, tool],
  );

  return (
    <div ref={frame} className="canvas" role="img" aria-label={label} data-cursor={cursor}>
      <canvas />
      <canvas />
      <canvas />
    </div>
  );
}

/** Undefined until it has loaded. */
export function usePicture(url: string | undefined): HTMLImageElement | undefined {
  const [loaded, setLoaded] = useState<HTMLImageElement>();
  useEffect(() => {
    if (!url) return;
    const picture = new Image();
    picture.onload = () => setLoaded(picture);
    picture.src = url;
    return () => {
      picture.onload = null;
    };
  }, [url]);
  return loaded?.src === url ? loaded : undefined;
}
