/** Says where the proposal comes from, and has its slider and its buttons. */

import { Check } from "lucide-react";
import { CommandButton, Key, useControls } from "../../../shared/panels/CommandButton";
import { MAKERS } from "../../panels/TargetPanels";
import { COMMANDS, type StrandControls } from "../commands";
import type { Sources } from "../useSources";

export function ProposalPanel({ ridges, assistance }: Sources) {
  const { offers } = useControls<StrandControls>().strands;
  const { open, basis, sensitivity, failure } = offers;
  const isOfFilter = open ? open.source === "ridges" : sensitivity !== undefined;
  const source = isOfFilter ? "ridges" : (open ?? basis)?.source;
  const isAwaited = offers.isAwaited || ridges.state === "waiting";
  // With a finished region, that panel says it.
  const awaitsModel =
    assistance?.is_model_busy && !assistance.region.length && (source ?? "ridges") === "ridges";
  return (
    <section className="panel" aria-label="Proposal">
      <h2>
        Proposal
        {source && <span>{open ? offers.visible && "Not taken" : "Taken"}</span>}
      </h2>
      {sensitivity !== undefined && (
        <label className="setting">
          <span>
            Sensitivity <Key of={COMMANDS.fewer} /> <Key of={COMMANDS.more} />
          </span>
          <input
            type="range"
            min={1}
            max={100}
            value={Math.round(100 * sensitivity)}
            onChange={(event) => offers.setSensitivity(event.target.valueAsNumber / 100)}
          />
        </label>
      )}
      {open && (
        <div className="row even">
          <OfferButtons />
        </div>
      )}
      {source && <small>{MAKERS[source]}</small>}
      {failure ? (
        <Failed
          reason={`The proposal could not be loaded. ${failure}`}
          retry={() => offers.setFilter()}
        />
      ) : ridges.state === "failed" ? (
        <Failed reason={ridges.reason} retry={ridges.retry} />
      ) : (
        !source && (
          <small>{ridges.reason ?? (isAwaited ? "It is on its way." : "There is none.")}</small>
        )
      )}
      {awaitsModel && (
        <small>The dataset's model is learning. What it proposes will be offered here.</small>
      )}
    </section>
  );
}

export function OfferButtons() {
  const { offers } = useControls<StrandControls>().strands;
  return (
    <>
      <CommandButton of={COMMANDS.take} icon={Check} className="button small">
        Take it
      </CommandButton>
      <CommandButton of={COMMANDS.show} className="button small">
        {offers.visible ? "Hide it" : "Show it"}
      </CommandButton>
    </>
  );
}

function Failed({ reason, retry }: { reason?: string; retry(): void }) {
  return (
    <>
      <small role="alert">{reason}</small>
      <button type="button" className="button small" onClick={retry}>
        Try again
      </button>
    </>
  );
}
