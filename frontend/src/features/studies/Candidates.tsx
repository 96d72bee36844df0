import { useId, useMemo } from "react";
import type { Question, Sheet } from "../../api/schema";
import { TargetGeometry } from "../../editor/pruning/geometry/targetGeometry";
import {
  AppearanceSwitch,
  BackgroundSlider,
  ColourSwatches,
} from "../../editor/pruning/panels/ViewPanel";
import { outlinePath, skeletonPath } from "../../editor/pruning/pictures/svgPaths";
import { appearance } from "../../editor/shared/canvas/appearance";
import { PALETTES, SKELETON_COLOURS } from "../../editor/shared/canvas/palette";
import { Dialog } from "../../ui/dialogs/Dialog";
import { useObserved } from "../../ui/hooks/useObserved";
import { useKeys } from "../../ui/input/useKeys";
import { useTheme } from "../../ui/theme";

interface Props {
  question: Question;
  context: Sheet["context"];
  picture: string;
  picked: number | null;
  onPick(endpoints: number): void;
}

export function Candidates({
  question: { axis, candidates },
  context,
  picture,
  picked,
  onPick,
}: Props) {
  const { value: look } = useObserved(appearance);
  const [theme, id] = [useTheme(), useId()];
  const geometry = useMemo(() => new TargetGeometry(axis), [axis]);
  const outline = outlinePath(geometry);
  useKeys(Object.fromEntries(candidates.map((tips, i) => [i + 1, () => onPick(tips.length)])));

  const { left, top, right, bottom } = geometry.box;
  // The image context is the whole photograph.
  const frame =
    context === "image"
      ? `-0.5 -0.5 ${axis.width} ${axis.height}`
      : `${left - 1} ${top - 1} ${right - left + 2} ${bottom - top + 2}`;
  const { shape, halo: casing, boundary } = PALETTES[theme];
  return (
    <div className="picks" data-context={context}>
      {candidates.map((tips, index) => {
        const skeleton = skeletonPath(geometry, { tips });
        return (
          <button
            key={tips.length}
            type="button"
            aria-label={`Skeleton ${index + 1}, with ${tips.length} endpoints`}
            aria-pressed={tips.length === picked}
            onClick={() => onPick(tips.length)}
          >
            <svg viewBox={frame} aria-hidden="true">
              <clipPath id={`${id}${index}`}>
                <path d={outline} />
              </clipPath>
              <g opacity={look.backgroundOpacity}>
                {context === "shape" ? (
                  <path d={outline} fill={shape} />
                ) : (
                  <image
                    href={picture}
                    x={-0.5}
                    y={-0.5}
                    width={axis.width}
                    height={axis.height}
                    clipPath={context === "object" ? `url(#${id}${index})` : undefined}
                  />
                )}
              </g>
              <g className="strokes">
                {look.boundary && (
                  <path d={outline} stroke={context === "image" ? "#fff" : boundary} />
                )}
                {context !== "shape" && <path d={skeleton} stroke={casing} strokeWidth={3.5} />}
                <path d={skeleton} stroke={SKELETON_COLOURS[look.colour][theme]} strokeWidth={2} />
              </g>
            </svg>
            <kbd aria-hidden>{index + 1}</kbd>
          </button>
        );
      })}
    </div>
  );
}

export function ViewDialog({ onClose }: { onClose(): void }) {
  return (
    <Dialog title="View" onClose={onClose}>
      <BackgroundSlider />
      <ColourSwatches />
      <AppearanceSwitch name="boundary">Boundary</AppearanceSwitch>
    </Dialog>
  );
}
