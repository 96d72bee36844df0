/** The SVG element in which an answer is pictured, with the item's photograph behind it. */

import type { ReactNode } from "react";
import type { TaskView } from "../../../api/schema";
import { pictureUrl } from "../../../features/tasks/requests";

interface Props {
  task: TaskView;
  viewBox: string;
  label?: string;
  children: ReactNode;
}

export function PictureFrame({ task: { id, item }, viewBox, label, children }: Props) {
  return (
    <svg
      className="sketch answer-picture"
      data-photograph={item.is_photograph}
      viewBox={viewBox}
      role="img"
      aria-hidden={!label}
      aria-label={label}
    >
      {item.is_photograph && (
        <image href={pictureUrl(id)} x={-0.5} y={-0.5} width={item.width} height={item.height} />
      )}
      {children}
    </svg>
  );
}
