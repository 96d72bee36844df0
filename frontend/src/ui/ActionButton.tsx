import { useMutation } from "@tanstack/react-query";
import type { ComponentProps } from "react";
import { refreshAll } from "../api/queries";
import { toasts } from "./Toasts";

/** Runs a request, reads every query again, and shows a refusal as a toast. */
export function useAction() {
  return useMutation({
    async mutationFn(act: () => Promise<unknown>) {
      await act();
      await refreshAll();
    },
    onError: (error) => toasts.show(error.message),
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
      onClick={() => mutate(act)}
    />
  );
}
