/** Says which of the confirmed items were not accepted, and why. */

import { X } from "lucide-react";
import { Link } from "wouter";
import type { AcceptanceResult } from "../../../api/schema";
import { plural } from "../../../ui/format";
import type { AcceptingModel } from "./acceptingModel";

const REASONS: Record<AcceptanceResult["status"], string> = {
  accepted: "was accepted",
  changed: "changed meanwhile",
  flagged: "got a flag or a proposed fix",
  reviewed: "has a review already",
  gone: "was deleted",
};
const MOST_NAMED = 3;

export function GridNotices({ model }: { model: AcceptingModel }) {
  const { refused, unsent } = model;
  return (
    <>
      {refused.length > 0 && (
        <div className="warning row" role="status">
          <p className="spacer">
            Not accepted:{" "}
            {refused.slice(-MOST_NAMED).map(({ id, name, status }) => (
              <span key={id}>
                <Link href={`/items/${id}`}>{name}</Link> {REASONS[status]}.{" "}
              </span>
            ))}
            {refused.length > MOST_NAMED && `There are ${refused.length - MOST_NAMED} more.`}
          </p>
          <button
            type="button"
            className="icon-button"
            aria-label="Dismiss"
            onClick={() => model.dismissRefusals()}
          >
            <X aria-hidden />
          </button>
        </div>
      )}
      {unsent && (
        <div className="error row" role="alert">
          <p className="spacer">
            Not accepted yet: {plural(unsent.items.length, "item")}. {unsent.error.message}
          </p>
          <button type="button" className="button small" onClick={() => model.sendAgain()}>
            Try again
          </button>
        </div>
      )}
    </>
  );
}
