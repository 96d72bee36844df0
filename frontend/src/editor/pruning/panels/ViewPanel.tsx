import { memo, type ReactNode } from "react";
import { useObserved } from "../../../ui/hooks/useObserved";
import { useTheme } from "../../../ui/theme";
import { appearance, type ViewSetting } from "../../shared/canvas/appearance";
import { SKELETON_COLOURS, type SkeletonColour } from "../../shared/canvas/palette";
import { Key } from "../../shared/panels/CommandButton";
import { COMMANDS, VIEWS } from "../commands";

const SWITCHES = [
  ["boundary", "Boundary"],
  ["endpoints", "Endpoints"],
  ["junctions", "Junctions"],
  ["branchColours", "Branch colours"],
  ["uncovered", "Area left uncovered"],
] as const;

export const ViewPanel = memo(function ViewPanel({
  viewSetting,
  isShape,
}: {
  viewSetting: ViewSetting;
  isShape: boolean;
}) {
  const { value: settings } = useObserved(appearance);
  return (
    <section className="panel collapsible" aria-label="View">
      <h2>
        View <Key of={COMMANDS.view} />
      </h2>
      <div className="segmented">
        {VIEWS.map((view) => (
          <button
            key={view}
            type="button"
            aria-pressed={view === settings[viewSetting]}
            onClick={() => appearance.set({ [viewSetting]: view })}
          >
            {view[0].toUpperCase() + view.slice(1)}
          </button>
        ))}
      </div>
      <BackgroundSlider />
      <ColourSwatches />
      <div className="switches">
        {SWITCHES.map(([name, label]) => (
          <AppearanceSwitch key={name} name={name}>
            {label} {name === "uncovered" && isShape && <Key of={COMMANDS.uncovered} />}
          </AppearanceSwitch>
        ))}
      </div>
    </section>
  );
});

export function BackgroundSlider() {
  const { value: settings } = useObserved(appearance);
  return (
    <label className="setting">
      Background
      <input
        type="range"
        min={0}
        max={1}
        step={0.05}
        value={settings.backgroundOpacity}
        onChange={(event) => appearance.set({ backgroundOpacity: event.target.valueAsNumber })}
      />
    </label>
  );
}

export function ColourSwatches() {
  const { value: settings } = useObserved(appearance);
  const theme = useTheme();
  return (
    <div className="setting">
      Skeleton
      <span className="swatches">
        {(Object.keys(SKELETON_COLOURS) as SkeletonColour[]).map((colour) => (
          <button
            key={colour}
            type="button"
            aria-label={`Skeleton in ${colour}`}
            aria-pressed={colour === settings.colour}
            style={{ background: SKELETON_COLOURS[colour][theme] }}
            onClick={() => appearance.set({ colour })}
          />
        ))}
      </span>
    </div>
  );
}

export function AppearanceSwitch({
  name,
  children,
}: {
  name: (typeof SWITCHES)[number][0];
  children: ReactNode;
}) {
  const { value: settings } = useObserved(appearance);
  return (
    <label>
      <input
        type="checkbox"
        checked={settings[name]}
        onChange={(event) => appearance.set({ [name]: event.target.checked })}
      />
      {children}
    </label>
  );
}
