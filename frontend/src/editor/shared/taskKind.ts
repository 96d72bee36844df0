/**
 * What a kind of task must declare. Each kind has one module in `features/tasks/kinds/`, and no
 * other code asks which kind a task is.
 */

import type { ReactNode } from "react";
import type { TaskView, VersionedAnswer, Workload } from "../../api/schema";
import type { WorkStatus } from "../../saving/workStatus";
import type { Command, DialogName } from "./controls";
import type { SavedAnswer } from "./editorState";
import type { EditorFlow } from "./flow/editorFlow";
import type { AnswerModel, Work } from "./flow/work";

/** The kinds that the server can send. They come from the generated API types. */
export type TaskKind = TaskView["kind"];

/** The part of a kind that decides how the person moves from one task to the next. */
export interface TaskRules<Model extends AnswerModel = AnswerModel> {
  /** Makes the editor's model. `saved` is the person's draft or earlier answer, if any. */
  createModel(task: TaskView, saved: SavedAnswer | null): Model;
  canSkip: boolean;
  /** The page that follows a submission. Without one, the next task follows at once. */
  Feedback?(props: { work: Work; onNext(): void }): ReactNode;
  /** Whether the person's next task is on the same item, once the server has this answer. */
  leadsToSameItem?(task: TaskView): boolean;
  /** Starts to load whatever else the task needs, while the one before it is still on screen. */
  preload?(task: TaskView): void;
}

export interface TaskKindDefinition<Model extends AnswerModel = AnswerModel>
  extends TaskRules<Model> {
  Editor(props: EditorProps<Model>): ReactNode;
  help(structure: TaskView["structure"], canFix?: boolean): Help;
  /** Asks what is wrong, and flags it. A kind without one cannot be flagged. */
  FlagDialog?(props: FlagDialogProps<Model>): ReactNode;
  words: TaskWords;
  answerDisplay: AnswerDisplay;
}

export interface EditorProps<Model> {
  datasetId: number;
  kind: TaskKindDefinition;
  flow: EditorFlow;
  work: Work;
  editor: Model;
  openDialog(dialog: DialogName): void;
}

export interface Help {
  title: string;
  /** What the person should aim for. A dataset's own guidelines are shown in its place. */
  aim: string;
  terms: [term: string, meaning: string][];
  gestures: [gesture: string, effect: string][];
  /** If so, the picture can be neither zoomed nor moved. */
  hasFixedView?: boolean;
  /** The keyboard's commands, under their headings. */
  commandGroups: Record<string, Record<string, Command<never>>>;
}

export interface FlagDialogProps<Model>
  extends Pick<EditorProps<Model>, "flow" | "work" | "editor"> {
  datasetId: number;
  onClose(): void;
}

export interface TaskWords {
  /** The labels of the buttons that submit an answer and that leave without one. */
  buttons(task: TaskView): { submit: string; leave: "Skip" | "Discard" };
  /** For each status, a badge beside the item's name and a hint under the picture. */
  statuses: Record<WorkStatus, { badge?: string; hint?: string }>;
  /** The person's progress, in the bar above the editor. */
  Progress(props: { workload?: Workload }): ReactNode;
  /** Marks this kind in the list of a person's earlier answers. */
  listBadge?: string;
}

/** How an answer looks in the list of earlier answers, and beside a conflicting answer. */
export interface AnswerDisplay {
  Picture(props: AnswerPictureProps): ReactNode;
  /** Names the differences that the picture alone would not make clear. */
  Caption?(props: AnswerPictureProps): ReactNode;
  /** A few words for the answer, such as "4 endpoints". */
  summary(answer: VersionedAnswer | null): string;
  /** A sentence that says how the picture marks differences. */
  legend(task: TaskView): string;
}

export interface AnswerPictureProps {
  task: TaskView;
  answer: VersionedAnswer | null;
  /** The picture marks what `answer` has and this one lacks. */
  other?: VersionedAnswer | null;
  /** Without a label, the picture is hidden from screen readers. */
  label?: string;
}

/** A flag on a whole item cannot replace an answer, but one on a target is part of the answer. */
export function canFlag(kind: TaskKindDefinition, task: TaskView): boolean {
  return kind.FlagDialog !== undefined && (task.state !== "submitted" || task.targets.length > 1);
}
