/** A training answer against the gold. */

import { useFeedback } from "../api/campaign";
import type { Training } from "../api/schema";
import { pictureUrl } from "../api/tasks";
import type { Work } from "../editor/flow";
import type { Editor } from "../editor/model/editor";
import { outlinePath, pathsByWeight } from "../editor/model/paths";
import { useSignedIn } from "../saving/SignedIn";
import { formatShare } from "../ui/format";
import { Loaded, Waiting } from "../ui/Loaded";
import { useSettling } from "../ui/settling";
import { useKeys } from "../ui/useKeys";

// In the order of their weights: the answer has 1, and the gold 2.
const LAYERS = { extra: "Yours only: prune it", missing: "Gold only: keep it", both: "In both" };

export function Feedback({ work, onNext }: { work: Work; onNext(): void }) {
  const { outbox } = useSignedIn();
  const query = useFeedback(work.task.id, () => outbox.delivered());
  const isScored = typeof query.data?.agreement === "number";
  useSettling(isScored || undefined);
  useKeys(isScored ? { Enter: onNext } : {});
  return (
    <>
      <Loaded query={query}>
        {({ gold, agreement, training }) =>
          agreement === null ? (
            <Waiting text="Comparing with the gold" />
          ) : (
            <section className="feedback" aria-label="Feedback">
              <Difference work={work} gold={gold} />
              <div className="stack">
                <h2>
                  {agreement === 1
                    ? "That agrees with the gold"
                    : `${formatShare(agreement)} agreement with the gold`}
                </h2>
                <ul className="legend">
                  {Object.entries(LAYERS).map(([layer, text]) => (
                    <li key={layer}>
                      <span data-layer={layer} /> {text}
                    </li>
                  ))}
                </ul>
                <small>Two ends that mark the same limb count as one.</small>
                {training && <p role="status">{describe(training)}</p>}
                <button type="button" className="button primary" onClick={onNext}>
                  {training?.state === "passed" ? "Start the real work" : "Go on"}{" "}
                  <kbd aria-hidden>Enter</kbd>
                </button>
              </div>
            </section>
          )
        }
      </Loaded>
      {query.error && (
        <button type="button" className="button" onClick={onNext}>
          Go on
        </button>
      )}
    </>
  );
}

export function describe({ state, score, pass_agreement: mark, answered, size }: Training): string {
  const [own, needed] = [formatShare(score), formatShare(mark)];
  if (state === "passed") return `You have passed the training, with ${own}.`;
  if (state === "due")
    return `${answered} of ${size} done. You have ${own} so far, and ${needed} passes.`;
  if ((score ?? 0) < mark) return `You reached ${own}, and it takes ${needed} to pass.`;
  return `You reached ${own}, but passing takes more than the opening skeletons would score.`;
}

function Difference({ work: { task, editor }, gold }: { work: Work; gold: number[][] }) {
  const { targets } = editor as Editor;
  const boxes = targets.map(({ geometry }) => geometry.box);
  const [left, top] = [Math.min(...boxes.map((b) => b.left)), Math.min(...boxes.map((b) => b.top))];
  const width = Math.max(...boxes.map((b) => b.right)) - left;
  const height = Math.max(...boxes.map((b) => b.bottom)) - top;
  const paths = targets.map(({ geometry, skeleton }, index) =>
    pathsByWeight(geometry, [skeleton.tips, gold[index]], [1, 2]),
  );
  const { is_photograph, ...size } = task.item;
  return (
    <svg
      className="sketch"
      viewBox={`${left} ${top} ${width} ${height}`}
      role="img"
      aria-label="Your skeleton and the gold"
    >
      {is_photograph && (
        <image
          href={pictureUrl(task.id)}
          x={-0.5}
          y={-0.5}
          width={size.width}
          height={size.height}
        />
      )}
      {targets.map(({ geometry, target }) => (
        <path
          key={target.id}
          className="outline"
          d={outlinePath(geometry)}
          opacity={is_photograph ? 0.6 : 1}
        />
      ))}
      {Object.keys(LAYERS).map((layer, index) => (
        <path
          key={layer}
          className="layer"
          data-layer={layer}
          d={paths.map((own) => own[index + 1]).join("")}
        />
      ))}
    </svg>
  );
}
