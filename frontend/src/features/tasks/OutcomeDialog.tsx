/** Shows a person how their vote compares with the item's final skeleton. */

import { useQuery } from "@tanstack/react-query";
import type { AnsweredTask, TargetOutcome } from "../../api/schema";
import { choiceKey } from "../../editor/pruning/model/markup";
import {
  DifferenceLegend,
  SkeletonDifference,
} from "../../editor/pruning/pictures/SkeletonDifference";
import { Dialog } from "../../ui/dialogs/Dialog";
import { plural } from "../../ui/format";
import { Loaded } from "../../ui/Loaded";
import { RULES } from "../datasets/choiceLabels";
import { seeOutcome } from "./requests";

export function OutcomeDialog({ answered, onClose }: { answered: AnsweredTask; onClose(): void }) {
  const queryFn = () => seeOutcome(answered.id);
  const query = useQuery({ queryKey: ["outcome", answered.id], queryFn, gcTime: 0 });
  return (
    <Dialog title={`What became of ${answered.item.name}`} onClose={onClose}>
      <Loaded query={query}>
        {({ task, outcome }) => {
          const mine = task.standing?.targets ?? [];
          const final = outcome.targets as TargetOutcome[];
          const isSame = final.every(
            (choice, index) => choiceKey(choice) === choiceKey(mine[index]),
          );
          return (
            <div className="stack outcome">
              <SkeletonDifference
                task={task}
                mine={mine}
                other={final}
                label="Your skeleton and the final one"
              />
              {!isSame && <DifferenceLegend task={task} other="Final" />}
              <p>
                <strong>
                  {isSame
                    ? "Your skeleton is the final one."
                    : "The final skeleton differs from yours."}
                </strong>{" "}
                {[...new Set(final.map(describe))].join(" ")}
              </p>
            </div>
          );
        }}
      </Loaded>
    </Dialog>
  );
}

function describe({ rule, votes }: TargetOutcome): string {
  if (rule === "review") return "A reviewer chose it.";
  return votes === 1 ? "One vote decided it." : `It had ${plural(votes, "vote")}. ${RULES[rule]}`;
}
