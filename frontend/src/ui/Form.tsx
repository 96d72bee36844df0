import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, type ReactNode, useId, useRef } from "react";

interface FormProps {
  /** The button's text. */
  action: string;
  /** An error that it throws is shown above the button. */
  onSubmit(fields: Record<string, string>): Promise<unknown>;
  quiet?: boolean;
  isDangerous?: boolean;
  resets?: boolean;
  children?: ReactNode;
}

export function Form({ action, onSubmit, quiet, isDangerous, resets, children }: FormProps) {
  const isSending = useRef(false);
  const { mutate, error, isPending } = useMutation({
    onSettled() {
      isSending.current = false;
    },
    async mutationFn(form: HTMLFormElement) {
      await onSubmit(Object.fromEntries(new FormData(form)) as Record<string, string>);
      if (resets) form.reset();
    },
  });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        // A second click can come before the button has been drawn as disabled.
        if (isSending.current) return;
        isSending.current = true;
        mutate(event.currentTarget);
      }}
    >
      {children}
      {error && (
        <p className="error" role="alert">
          {error.message}
        </p>
      )}
      <button
        type="submit"
        className={quiet ? "button" : `button ${isDangerous ? "danger" : "primary"}`}
        disabled={isPending}
      >
        {action}
      </button>
    </form>
  );
}

type InputProps = { label: string; help?: string } & ComponentProps<"input">;

export function Field({ label, help, ...input }: InputProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input id={id} required aria-describedby={help && `${id}help`} {...input} />
      {help && <small id={`${id}help`}>{help}</small>}
    </div>
  );
}

export function TextArea({
  label,
  help,
  ...area
}: { label: string; help?: string } & ComponentProps<"textarea">) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <textarea id={id} rows={3} aria-describedby={help && `${id}help`} {...area} />
      {help && <small id={`${id}help`}>{help}</small>}
    </div>
  );
}

export function Select({
  label,
  help,
  options,
  ...select
}: { label: string; help?: string; options: Record<string, string> } & ComponentProps<"select">) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <select id={id} aria-describedby={help && `${id}help`} {...select}>
        {Object.entries(options).map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
      {help && <small id={`${id}help`}>{help}</small>}
    </div>
  );
}

export function Checkbox({ label, help, ...input }: InputProps) {
  const id = useId();
  return (
    <div className="field">
      <label className="check">
        <input type="checkbox" aria-describedby={help && id} {...input} />
        {label}
      </label>
      {help && <small id={id}>{help}</small>}
    </div>
  );
}
