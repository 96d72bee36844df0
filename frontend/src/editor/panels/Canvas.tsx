import { useEffect, useLayoutEffect, useRef, useState } from "react";
import { pictureUrl } from "../../api/tasks";
import { useTheme } from "../../ui/theme";
import { useObserved } from "../../ui/useObserved";
import { appearance } from "../canvas/appearance";
import { PALETTES, SKELETON_COLOURS } from "../canvas/palette";
import { Stage } from "../canvas/stage";
import { listenToPointers } from "../tools/pointer";
import { TOOLS } from "../tools/tools";
import { useControls } from "./CommandButton";

export function Canvas({ taskId }: { taskId: number }) {
  const { editor, viewport, viewSetting, tool } = useControls();
  const { value: settings } = useObserved(appearance);
  const theme = useTheme();
  const view = settings[viewSetting];
  const picture = usePicture(view === "shape" ? undefined : pictureUrl(taskId));
  const frame = useRef<HTMLDivElement>(null);
  const { box } = editor.target.geometry;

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
    const colour = SKELETON_COLOURS[settings.colour][theme];
    const look = { ...settings, view, colour, picture, palette: PALETTES[theme] };
    const stage = new Stage(canvases, editor, viewport, look);
    return () => stage.close();
  }, [editor, viewport, settings, view, theme, picture]);

  useEffect(
    () => listenToPointers(frame.current as HTMLDivElement, editor, viewport, TOOLS[tool]),
    [editor, viewport, tool],
  );

  const count = editor.target.skeleton.tips.length;
  return (
    <div
      ref={frame}
      className="canvas"
      role="img"
      aria-label={`The shape, and its skeleton of ${count} endpoints`}
      data-cursor={editor.hover ? "pick" : tool}
    >
      <canvas />
      <canvas />
      <canvas />
    </div>
  );
}

/** Undefined until it has loaded; the shape is shown meanwhile. */
function usePicture(url: string | undefined): HTMLImageElement | undefined {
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
