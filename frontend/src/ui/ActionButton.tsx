import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { hasStatus } from "../api/errors";
import { refreshAll } from "../api/queryClient";
import { firstClick } from "./input/firstClick";
import { toasts } from "./Toasts";

/** Runs a request, refreshes the page's data, and shows any error as a toast. */
export function useAction() {
  return useMutation({
    async mutationFn(act: () => Promise<unknown>) {
      await act();
      await refreshAll();
    },
    onError(error) {
      toasts.show(error.message);
      if (hasStatus(error, 409)) refreshAll(); // to show the change that caused the conflict
    },
  });
}

export function ActionButton({
  act,
  disabled,
  ...button
}: { act(): Promise<unknown> } & ComponentProps<"button">) {
  const { mutate, isPending } = useAction();
  return (
    <button
      type="button"
      className="button"
      {...button}
      disabled={disabled || isPending}
      onClick={firstClick(() => mutate(act))}
    />
  );
}
