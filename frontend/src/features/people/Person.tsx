import type { Voter } from "../../api/schema";

export function Person({
  person,
}: {
  person: Voter & { is_disabled?: boolean; is_erased?: boolean };
}) {
  return (
    <span>
      <bdi>{person.username}</bdi>{" "}
      {person.is_simulated && <span className="badge">made by code</span>}
      {person.is_disabled && !person.is_erased && (
        <span className="badge" data-state="failed">
          disabled
        </span>
      )}
    </span>
  );
}
