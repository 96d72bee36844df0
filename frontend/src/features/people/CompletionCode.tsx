import { ExternalLink } from "lucide-react";
import type { Workload } from "../../api/schema";
import { Copyable } from "../../ui/SharedLink";

/** The code and the link with which a participant proves to their platform that they took part. */
export function CompletionCode({ of }: { of: Workload["completion"] | undefined }) {
  if (!of) return null;
  return (
    <div className="stack">
      {of.code && (
        <Copyable label="Completion code" value={of.code}>
          This is your completion code. Enter it on the site that sent you here.
        </Copyable>
      )}
      {of.url && (
        <a className="button primary" href={of.url} rel="noreferrer">
          <ExternalLink aria-hidden /> Finish at {hostOf(of.url)}
        </a>
      )}
    </div>
  );
}

function hostOf(url: string): string {
  try {
    return new URL(url).hostname;
  } catch {
    return "the site that sent you";
  }
}
