/** The page that shows many targets at once, and the editor when one of them is opened. */

import { StepBack } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useMemo, useRef } from "react";
import { GridScreen, tileAreaIn } from "../../editor/grid/GridScreen";
import { GRID_HELP } from "../../editor/grid/help";
import { type EditorWork, GridFlow } from "../../editor/grid/model/gridFlow";
import type { Tile } from "../../editor/grid/model/tile";
import { loadCrop } from "../../editor/grid/photographs";
import { EditorBar } from "../../editor/shared/EditorBar";
import type { TaskKindDefinition } from "../../editor/shared/taskKind";
import { lastShownIn, useSignedIn } from "../../saving/SignedIn";
import { CrashNotice, ErrorBoundary } from "../../ui/ErrorBoundary";
import { plural } from "../../ui/format";
import { useKeys } from "../../ui/input/useKeys";
import { capacityOf } from "../../ui/tiles/layout";
import { useSize } from "../../ui/tiles/useSize";
import { FlowDialog, NoWork, useDialog, useFlow } from "./flowPage";
import { prune } from "./kinds/prune";
import { gridSourceOf } from "./requests";

interface Props {
  datasetId: number;
  /** They go into the bar. */
  controls: ReactNode;
  onEditorWork(work?: EditorWork): void;
}

const withButton = (submit: string): TaskKindDefinition => ({
  ...prune,
  words: {
    ...prune.words,
    buttons: () => ({ submit, leave: "Skip" }),
    statuses: { untouched: {}, draft: {}, answer: {}, correction: { badge: "Not counted yet" } },
  },
});

/** A prune task's words, in each of the ways that this page shows one. */
const KINDS = {
  tiles: { ...prune, help: () => GRID_HELP },
  opened: withButton("Back to the grid"),
  inTurn: withButton("Confirm"),
};

export function GridPage({ datasetId, controls, onEditorWork }: Props) {
  const { account, outbox } = useSignedIn();
  const flow = useFlow(datasetId, () => {
    const flow = new GridFlow(gridSourceOf(datasetId), outbox, prune);
    flow.lastShown = lastShownIn(datasetId, account);
    flow.onEditorWork = onEditorWork;
    return flow;
  });
  const body = useRef<HTMLDivElement>(null);
  const size = useSize(body);
  const capacity = size && capacityOf(tileAreaIn(size));
  const isMeasured = capacity !== undefined;
  useLayoutEffect(() => {
    if (capacity) flow.resize(capacity);
  }, [flow, capacity]);
  useEffect(() => (isMeasured ? flow.open() : undefined), [flow, isMeasured]);
  // This runs after the tiles' own effects, so the photographs on screen are asked for first.
  useEffect(() => {
    for (const tile of flow.upcoming) loadCrop(tile).catch(() => {});
  });

  const { screen, opened, isEditorsTurn } = flow;
  const isWorking = flow.phase === "working" && !flow.suspension;
  const work = opened?.task.work;
  // Two turns in a row may be in the same task's editor, and the second must be guarded too.
  const subject = useMemo(() => ({ screen, work }), [screen, work]);
  const [dialog, setDialog] = useDialog(flow.phase === "working" ? subject : undefined);
  const kind: TaskKindDefinition = KINDS[!opened ? "tiles" : isEditorsTurn ? "inTurn" : "opened"];
  const showsTiles = isWorking && !opened;
  useKeys(showsTiles ? {} : { p: () => flow.goBack() });

  const broken = (cause: unknown) => (
    <main className="centred">
      <CrashNotice error={cause}>
        <button type="button" className="button" onClick={() => onEditorWork()}>
          Go on one item at a time
        </button>
      </CrashNotice>
    </main>
  );
  return (
    <div className="editor" data-view={opened ? "editor" : "grid"}>
      <EditorBar
        datasetId={datasetId}
        kind={kind}
        title={work?.task.item.name ?? titleOf(screen.tiles)}
        status={work?.status}
        openDialog={setDialog}
      >
        {!showsTiles && flow.canGoBack && (
          <button
            type="button"
            className="icon-button"
            aria-label="Previous screen"
            onClick={() => flow.goBack()}
          >
            <StepBack aria-hidden />
            <span className="tooltip" aria-hidden>
              Previous screen <kbd>P</kbd>
            </span>
          </button>
        )}
        {controls}
      </EditorBar>
      <div ref={body} className="grid-body">
        {isWorking && size ? (
          <ErrorBoundary resetKey={work ?? screen} fallback={broken}>
            {work ? (
              <kind.Editor
                datasetId={datasetId}
                kind={kind}
                flow={flow}
                work={work}
                editor={work.editor}
                openDialog={setDialog}
              />
            ) : (
              <GridScreen flow={flow} size={size} openDialog={setDialog} />
            )}
          </ErrorBoundary>
        ) : (
          <main className="centred">
            <NoWork datasetId={datasetId} flow={flow} onEarlier={() => setDialog("earlier")} />
          </main>
        )}
      </div>
      <FlowDialog
        datasetId={datasetId}
        dialog={dialog}
        kind={kind}
        flow={flow}
        work={work ?? screen.current?.task.work}
        onClose={() => setDialog(undefined)}
      />
    </div>
  );
}

function titleOf(tiles: Tile[]): string | undefined {
  const labels = [...new Set(tiles.map(({ target }) => target.target.label))];
  if (!labels.length) return undefined;
  if (labels.includes("")) return plural(tiles.length, "shape");
  const more = labels.length > 3 ? ` and ${labels.length - 3} more` : "";
  return labels.slice(0, 3).join(", ") + more;
}
