import type { Voter } from "../../api/schema";

export function Person({ person }: { person: Voter }) {
  return (
    <span>
      <bdi>{person.username}</bdi>{" "}
      {person.is_simulated && <span className="badge">made by code</span>}
    </span>
  );
}
