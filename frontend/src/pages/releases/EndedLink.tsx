import { Doorway } from "../../ui/Page";

/** What a browser gets in place of a release's zip. Its reader may have no account. */
export function EndedLink() {
  return (
    <Doorway title="This link no longer works">
      <p>
        It has expired or has been revoked, or the release is withdrawn. Ask whoever sent it to you
        for a new one.
      </p>
    </Doorway>
  );
}
