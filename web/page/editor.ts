// The scene's text, with errors at their lines.

import { StreamLanguage } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, Transaction } from "@codemirror/state";
import { oneDark } from "@codemirror/theme-one-dark";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { minimalSetup } from "codemirror";
import { element } from "./document.ts";

export class Editor {
  /** The name of the file that it shows. */
  name = "";
  #view = new EditorView({ parent: element("editor") });
  #onEdit: (name: string, text: string) => void;

  constructor(onEdit: (name: string, text: string) => void) {
    this.#onEdit = onEdit;
  }

  /** Shows another file, with a new history of changes. */
  open(name: string, text: string): void {
    this.name = name;
    const extensions = [
      minimalSetup,
      lineNumbers(),
      lintGutter(),
      StreamLanguage.define(toml),
      keymap.of([{ key: "Escape", run: () => element("screen").focus() ?? true }]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The scene's text" }),
      EditorView.theme({
        "&": { height: "100%", backgroundColor: "transparent" },
        ".cm-gutters": { backgroundColor: "transparent" },
      }),
      oneDark,
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        const isTyped = transactions.some((transaction) => !transaction.annotation(Transaction.remote));
        if (docChanged && isTyped) this.#onEdit(name, state.doc.toString());
      }),
    ];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** Takes in a line that a tool has added to the file. Undo leaves it alone. */
  refresh(text: string): void {
    const [old, fresh] = [this.#view.state.doc.toString(), this.#view.state.toText(text).toString()];
    let from = 0;
    while (from < old.length && old[from] === fresh[from]) from++;
    const insert = fresh.slice(from, from + fresh.length - old.length);
    const annotations = [Transaction.remote.of(true), Transaction.addToHistory.of(false)];
    if (insert) this.#view.dispatch({ changes: { from, insert }, annotations });
  }

  /** Marks the line of an error, which begins `FILE:LINE: ` if it has one. */
  mark(error: string): void {
    const { state } = this.#view;
    const [, line, message = ""] = /^:(\d+): (.*)/s.exec(error.slice(this.name.length)) ?? [];
    const isHere = line !== undefined && error.startsWith(this.name);
    const { from, to } = state.doc.line(Math.min(Number(line ?? 1), state.doc.lines));
    this.#view.dispatch(setDiagnostics(state, isHere ? [{ from, to, message, severity: "error" }] : []));
  }
}
