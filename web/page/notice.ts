// The one message that floats over the page.

import { element, messageOf } from "./document.ts";

const SECONDS_SHOWN = 12;

export class Notice {
  #timer = 0;

  constructor() {
    element("dismiss").onclick = () => this.say("");
  }

  /** Shows a remark for a while, or with none hides the notice. */
  say(text: string): void {
    this.#show(text, "");
    this.#timer = window.setTimeout(() => this.#show("", ""), SECONDS_SHOWN * 1000);
  }

  /** Shows an error until it is dismissed. With `retry`, it asks for a picture's empty colour. */
  fail(error: unknown, retry?: (paper: string) => void): void {
    this.#show(messageOf(error), "fault");
    element("paper-form").hidden = !retry;
    element("paper-form").onsubmit = (event) => {
      event.preventDefault();
      retry?.(element<HTMLInputElement>("paper").value);
    };
  }

  #show(text: string, className: string): void {
    clearTimeout(this.#timer);
    element("notice-text").textContent = text;
    element("paper-form").hidden = true;
    Object.assign(element("notice"), { className, hidden: !text });
  }
}
