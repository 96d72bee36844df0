/** An answer as a small picture, drawn by its kind of task. If that fails, the picture is blank. */

import { memo } from "react";
import type { AnswerPictureProps } from "../../editor/shared/taskKind";
import { ErrorBoundary } from "../../ui/ErrorBoundary";
import { kindOf } from "./kinds/taskKinds";

export const AnswerPicture = memo(function AnswerPicture(props: AnswerPictureProps) {
  const { Picture } = kindOf(props.task).answerDisplay;
  return (
    <ErrorBoundary resetKey={props.answer} fallback={() => <span className="sketch blank" />}>
      <Picture {...props} />
    </ErrorBoundary>
  );
});
