/** The shape itself: a click fills one of its holes, or drops a part. */

import { api, bodyOf, inItem } from "../../api/client";
import type { FlawView, ItemView } from "../../api/schema";
import { ActionButton, useAction } from "../../ui/ActionButton";
import { plural } from "../../ui/format";
import { SketchPicture } from "../../ui/SketchPicture";

const PATH = "/api/v1/items/{item_id}/repairs";

export function Flaws({ item, mayRepair }: { item: ItemView; mayRepair: boolean }) {
  const { mutate } = useAction();
  const flaws = item.targets.flatMap(({ flaws }, target) =>
    flaws.map((flaw) => ({ flaw, target })),
  );
  const shown = mayRepair ? flaws.toSorted((a, b) => b.flaw.area - a.flaw.area) : [];
  const repair = (target: number, { kind, point }: FlawView) =>
    mutate(() => bodyOf(api.POST(PATH, { ...inItem(item.id), body: { target, kind, point } })));
  const labels = item.targets.map((target) => target.label).filter(Boolean);
  if (!item.targets.length && !item.has_preview) return null;
  return (
    <figure className="card shape">
      <SketchPicture
        item={item}
        sketches={item.targets.map((target) => target.sketch)}
        label="The shape"
      >
        {shown.map(({ flaw, target }) => {
          const name = flaw.kind === "hole" ? "Fill this hole" : "Drop this part";
          return (
            // biome-ignore lint/a11y/useSemanticElements: SVG has no button
            <g
              key={`${target} ${flaw.point}`}
              className="flaw"
              role="button"
              tabIndex={0}
              onClick={() => repair(target, flaw)}
              onKeyDown={(event) => {
                if (event.key !== "Enter" && event.key !== " ") return;
                event.preventDefault();
                event.stopPropagation();
                repair(target, flaw);
              }}
            >
              <title>{`${name} of ${plural(flaw.area, "pixel")}`}</title>
              <path d={flaw.outline} />
            </g>
          );
        })}
      </SketchPicture>
      <figcaption>
        {item.has_preview &&
          `${plural(item.targets.length, "target")}${labels.length ? `: ${labels.join(", ")}` : ""}. `}
        {item.state === "preparing" && "Preparing… "}
        {shown.length > 0 && "Click a marked hole to fill it, or a marked part to drop it."}
        {shown.length > 0 &&
          (item.votes > 0 || item.is_reviewed) &&
          " The changed shape needs new votes."}
      </figcaption>
      {mayRepair && item.repair_count > 0 && (
        <ActionButton
          className="button small"
          act={() => bodyOf(api.DELETE(PATH, inItem(item.id)))}
        >
          Undo {plural(item.repair_count, "repair")}
        </ActionButton>
      )}
    </figure>
  );
}
