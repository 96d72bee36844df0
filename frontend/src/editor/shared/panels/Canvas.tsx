import { useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Observable } from "../../../observable";
import { type Layer, Stage } from "../canvas/stage";
import type { Viewport } from "../canvas/viewport";
import type { EditorModel } from "../controls";
import { listenToPointers, type PointerTarget, type Tool } from "../pointer";
import type { Box } from "../points";
import { useControls } from "./CommandButton";

interface Props<Model> {
  layers: Layer[];
  tool: Tool<Model>;
  /** The part of the picture that fills the window at first. */
  box: Box;
  cursor: string;
  label: string;
}

/** The canvas of the editor that this component is in. */
export function Canvas(props: Props<EditorModel>) {
  const { editor, viewport } = useControls();
  return <CanvasSurface {...props} editor={editor} viewport={viewport} />;
}

export function CanvasSurface<Model extends Observable & PointerTarget>(
  props: Props<Model> & { editor: Model; viewport: Viewport },
) {
  const { editor, viewport, layers, tool, box, cursor, label } = props;
  const frame = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const element = frame.current as HTMLDivElement;
    const measure = () => viewport.resize(element.clientWidth, element.clientHeight);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(element);
    return () => observer.disconnect();
  }, [viewport]);

  useLayoutEffect(() => viewport.open(box), [viewport, box]);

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

const PICTURE_RETRY_MS = 3000;

/** Another editor of the same picture shows this in its very first frame. */
let lastLoaded: HTMLImageElement | undefined;

/** Returns undefined until the picture has loaded. A failed load is retried. */
export function usePicture(url: string | undefined): HTMLImageElement | undefined {
  const [loaded, setLoaded] = useState<HTMLImageElement>();
  useEffect(() => {
    if (!url) return;
    if (lastLoaded?.src === url) return setLoaded(lastLoaded);
    const picture = new Image();
    picture.onload = () => {
      lastLoaded = picture;
      setLoaded(picture);
    };
    let timer = 0;
    const load = () => picture.setAttribute("src", url);
    picture.onerror = () => {
      timer = window.setTimeout(load, PICTURE_RETRY_MS);
    };
    load();
    return () => {
      picture.onload = picture.onerror = null;
      clearTimeout(timer);
    };
  }, [url]);
  return url ? [loaded, lastLoaded].find((picture) => picture?.src === url) : undefined;
}
