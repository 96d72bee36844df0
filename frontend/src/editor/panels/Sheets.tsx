/** The editor's dialogs. */

import { useState } from "react";
import { Link } from "wouter";
import { useAnsweredTasks, useDataset } from "../../api/queries";
import { Dialog } from "../../ui/Dialog";
import { Loaded } from "../../ui/Loaded";
import { Pager } from "../../ui/Pager";
import { GROUPS } from "../commands";
import { keyName } from "../keyboard";

const GESTURES = [
  ["Click or tap a branch", "Select it; Shift-click or tap for more"],
  ["Double-click a branch", "Prune it"],
  ["Drag across branches", "Cut them all"],
  ["Click near the boundary", "Grow the branch that leads there"],
  ["Scroll or pinch", "Zoom"],
  ["Right-drag or two fingers", "Move the picture"],
];

export function HelpSheet({ datasetId, onClose }: { datasetId: number; onClose(): void }) {
  const guidelines = useDataset(datasetId, { live: false }).data?.guidelines;
  return (
    <Dialog title="How to prune" onClose={onClose} wide>
      <p>
        Keep one branch for each part that you would name, such as a leg, a tail or a horn, and
        prune the rest. Aim for the simplest skeleton that keeps the error (RE) low.
      </p>
      {guidelines && <p className="prose">{guidelines}</p>}
      <div className="shortcuts">
        <section>
          <h3>Pointer</h3>
          <dl className="gestures">
            {GESTURES.map(([gesture, effect]) => (
              <div key={gesture}>
                <dt>{gesture}</dt>
                <dd>{effect}</dd>
              </div>
            ))}
          </dl>
        </section>
        {Object.entries(GROUPS).map(([group, commands]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {Object.values(commands).map(({ label, keys }) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    <kbd>{keyName(keys[0])}</kbd>
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}

const REASONS = [
  "It has a hole that should not be there",
  "It has a speck or a stray part",
  "Object and background are swapped",
  "The outline is wrong",
];

export function FlagSheet({ onFlag, onClose }: { onFlag(reason: string): void; onClose(): void }) {
  const [reason, setReason] = useState("");
  return (
    <Dialog title="What is wrong with this shape?" onClose={onClose}>
      <p className="muted">A manager will look at it, and you go on to the next one.</p>
      <div className="choices">
        {REASONS.map((common) => (
          <button key={common} type="button" className="button" onClick={() => onFlag(common)}>
            {common}
          </button>
        ))}
      </div>
      <form className="row" action={() => onFlag(reason)}>
        <input
          aria-label="Another reason"
          placeholder="Another reason"
          maxLength={500}
          value={reason}
          onChange={(event) => setReason(event.target.value.replace(/\p{Cc}/gu, " "))}
        />
        <button type="submit" className="button primary" disabled={!reason.trim()}>
          Flag
        </button>
      </form>
    </Dialog>
  );
}

const PAGE_SIZE = 10;

export function EarlierSheet({ datasetId, onClose }: { datasetId: number; onClose(): void }) {
  const [offset, setOffset] = useState(0);
  return (
    <Dialog title="Correct an earlier answer" onClose={onClose}>
      <Loaded query={useAnsweredTasks(datasetId, offset, PAGE_SIZE + 1)}>
        {(tasks) => (
          <>
            {!tasks.length && <p className="muted">You have not submitted anything here yet.</p>}
            <div className="choices">
              {tasks.slice(0, PAGE_SIZE).map(({ id, item }, index) => (
                <Link
                  key={id}
                  ref={index ? undefined : focusLink}
                  className="button"
                  href={`/datasets/${datasetId}/prune/${id}`}
                  onClick={onClose}
                >
                  {item.name}
                </Link>
              ))}
            </div>
            <Pager
              offset={offset}
              size={PAGE_SIZE}
              hasMore={tasks.length > PAGE_SIZE}
              onChange={setOffset}
            />
          </>
        )}
      </Loaded>
    </Dialog>
  );
}

function focusLink(link: HTMLAnchorElement | null): void {
  link?.focus();
}
