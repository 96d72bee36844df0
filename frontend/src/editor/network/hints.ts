/** What the line under the picture says about a network's nodes, loops and loose parts. */

import type { Obstacle } from "../pruning/model/edits";
import type { Command } from "../shared/controls";
import { NETWORK_COMMANDS } from "./commands";
import { describeFaults } from "./model/faultWords";
import type { NetworkEditor } from "./model/networkEditor";

interface Hint {
  text: string;
  isWarning?: boolean;
  action?: { label: string; command: Command<never> };
}

const OBSTACLES: Partial<Record<Obstacle, string>> = {
  "two-branches": "First select the two branches that continue each other.",
  "no-strand": "First point at a strand, or select one of its branches.",
  "no-route": "No short stretch of the skeleton leads from one of these branches to the other.",
  "two-children":
    "A strand runs away from the root, so it cannot run from one of these branches into the other.",
};

export function networkHint(editor: NetworkEditor): Hint | undefined {
  const { obstacle, pointed, target } = editor;
  if (obstacle === "not-a-tree") return faultWarning(editor);
  const refusal = obstacle && OBSTACLES[obstacle];
  if (refusal) return { text: refusal, isWarning: true };
  if (!pointed) return editor.tapped && tappedHint(editor);
  // A mouse changes the node by a click, and could not reach a button without leaving it.
  const action = (label: string) =>
    editor.hover ? undefined : { label, command: NETWORK_COMMANDS.change };
  const words = editor.readingWords;
  if (words) {
    const isWarning =
      !target.isStale && editor.strandsAtJunction.some((each) => target.network.isLoose(each));
    const text = `${words}.${isWarning ? " The pink part is loose: it leads to no root." : ""}`;
    return { text, isWarning, action: action("Change") };
  }
  if (!pointed.isForRoot) return undefined;
  const isRoot = target.isStale
    ? target.skeleton.markup.roots.includes(pointed.node)
    : target.network.isRoot(pointed.node);
  return isRoot
    ? { text: "This is the root. If the tree grows from another place, choose that one." }
    : { text: "This is not the root.", action: action("Make it the root") };
}

function faultWarning({ target: { network } }: NetworkEditor): Hint {
  return {
    text: `This is not a tree yet: it has ${describeFaults(network)}. Put that right, or submit again to leave it so.`,
    isWarning: true,
    action: { label: "Show", command: NETWORK_COMMANDS.nextFault },
  };
}

function tappedHint(editor: NetworkEditor): Hint | undefined {
  return editor.preview ? undefined : { text: "Tap the branch again to select it." };
}
