import { X } from "lucide-react";
import { Observable } from "../observable";
import { useObserved } from "./hooks/useObserved";

const SHOWN_MS = 4000;

class Toasts extends Observable {
  messages: string[] = [];

  show(message: string, { stays = false } = {}): void {
    this.messages = [...new Set([...this.messages, message])].slice(-3);
    if (!stays) setTimeout(() => this.dismiss(message), SHOWN_MS);
    this.notify();
  }

  dismiss(message: string): void {
    this.messages = this.messages.filter((other) => other !== message);
    this.notify();
  }
}

export const toasts = new Toasts();

export function ToastList() {
  return (
    <div className="toasts" role="log">
      {useObserved(toasts).messages.map((message) => (
        <p key={message} className="floating">
          {message}
          <button
            type="button"
            className="icon-button"
            aria-label="Dismiss"
            onClick={() => toasts.dismiss(message)}
          >
            <X aria-hidden />
          </button>
        </p>
      ))}
    </div>
  );
}
