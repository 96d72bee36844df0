/** Leads from the crossings and labels of a network back to the person's own tracing of it. */

import { ArrowLeft } from "lucide-react";
import { CommandButton } from "../shared/panels/CommandButton";
import { NETWORK_COMMANDS } from "./commands";

export function BackToTracing() {
  return (
    <section className="panel back-to-tracing" aria-label="Tracing">
      <CommandButton of={NETWORK_COMMANDS.back} icon={ArrowLeft}>
        Back to tracing
      </CommandButton>
      <small className="explanation collapsible">
        Add or delete strands there. Your crossings and labels are kept.
      </small>
    </section>
  );
}
