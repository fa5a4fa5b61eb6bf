// The playground: which game is open, and what each control does to it.

import { zipSync } from "fflate";
import init, { builtInScenes, type Stage, Studio, type Upload } from "#engine";
import { element, embedded, engineModule, messageOf, saveFile, showError } from "./document.ts";
import { Editor } from "./editor.ts";
import { Notice } from "./notice.ts";
import { announce, Player } from "./player.ts";
import { Shelf } from "./shelf.ts";
import { type Desk, Tools } from "./tools.ts";
import { listenForFiles } from "./uploads.ts";
import "./playground.css";

const FIRST_SCENE = "sandbox";
/** How long typing must pause before the scene is loaded again, in milliseconds. */
const TYPING_PAUSE = 300;
const READOUT_LINES = 200;
const REPLACE = "This game has a file of that name. Replace it? Cancel opens the file as a new game.";

class Playground implements Desk {
  player: Player;
  studio: Studio;
  #notice = new Notice();
  #editor = new Editor((name, text) => this.#onTyped(name, text));
  #builtIn = new Map(builtInScenes().map(({ name, detail }) => [name, detail]));
  #shelf: Shelf;
  #tools: Tools;
  /** The name under which the open game is kept, once it is the user's own. */
  #ownName?: Promise<string>;
  #typingTimer = 0;

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
    this.studio = Studio.builtIn(FIRST_SCENE) as Studio;
    this.player = new Player(this.studio.start());
    this.player.onFrame = () => this.#onFrame();
    this.player.print = printReadouts;
    this.#tools = new Tools(this);
    this.#connectFileControls();
    this.#connectPlayControls();
    this.#open(FIRST_SCENE);
    this.#followLink(shelf.latest);
  }

  attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#notice.fail(error);
    }
    this.player.redraw();
  }

  onPainted(): void {
    this.#editor.refresh(this.studio.text(this.#editor.name));
    this.#keep();
  }

  #followLink(otherwise?: string): void {
    const name = new URLSearchParams(`name=${location.hash.slice(1)}`).get("name") || otherwise;
    if (name) this.attempt(() => this.#open(name));
  }

  /** Opens a built-in scene, or one of the user's own games. */
  #open(name: string): void {
    const bytes = this.#shelf.get(name);
    const studio = bytes ? Studio.fromBytes(bytes) : Studio.builtIn(name);
    if (!studio) throw new Error(`There is no scene called "${name}".`);
    this.#switchTo(studio, studio.start(), bytes ? name : undefined);
    element("about").textContent = this.#builtIn.get(name) ?? "";
    this.#listScenes(name);
    if (bytes) this.#reload();
  }

  #switchTo(studio: Studio, stage: Stage, ownName?: string): void {
    clearTimeout(this.#typingTimer);
    this.studio.free();
    [this.studio, this.player.stage] = [studio, stage];
    this.#ownName = ownName === undefined ? undefined : Promise.resolve(ownName);
    element("texts").replaceChildren(...studio.texts().map((name) => new Option(name)));
    element("about").textContent = element("readout").textContent = element("saved").textContent = "";
    this.#showText();
    // A game with Rust in it may want the pointer.
    this.#tools.choose(Studio.hasRust(stage) ? "play" : "brush");
    showError();
  }

  #listScenes(current: string): void {
    const group = (label: string, names: string[]): HTMLElement[] => {
      const own = Object.assign(document.createElement("optgroup"), { label });
      own.append(...names.map((name) => new Option(name, name, false, name === current)));
      return names.length > 0 ? [own] : [];
    };
    const groups = [...group("Yours", this.#shelf.names), ...group("Built in", [...this.#builtIn.keys()])];
    element("scenes").replaceChildren(...groups);
    element("delete").hidden = this.#builtIn.has(current);
  }

  #showText(): void {
    const name = element<HTMLSelectElement>("texts").value;
    this.#editor.open(name, this.studio.text(name));
  }

  #onTyped(name: string, text: string): void {
    this.studio.setText(name, text);
    this.#keep();
    clearTimeout(this.#typingTimer);
    this.#typingTimer = window.setTimeout(() => this.#reload(), TYPING_PAUSE);
  }

  /** Plays what has been typed, or shows why that cannot be. Returns whether it loads. */
  #reload(): boolean {
    let error = "";
    try {
      if (this.studio.reload(this.player.stage)) this.#keep();
    } catch (cause) {
      error = messageOf(cause);
    }
    this.#editor.mark(error);
    showError(error && `${error}. The last good scene plays on.`);
    this.player.redraw();
    return !error;
  }

  /** Stores the open game. A built-in scene that has been changed becomes a game of the user's own. */
  async #keep(): Promise<void> {
    this.#ownName ??= this.#shelf.freeName(this.studio.title);
    const [naming, bytes] = [this.#ownName, this.studio.toBytes()];
    const name = await naming;
    const stored = this.#shelf.put(name, bytes);
    if (naming === this.#ownName) history.replaceState(null, "", `#${encodeURIComponent(name)}`);
    this.#listScenes(naming === this.#ownName ? name : element<HTMLSelectElement>("scenes").value);
    try {
      await stored;
      element("saved").textContent = "Saved in this browser";
    } catch (error) {
      element("saved").textContent = "Not saved";
      const advice = "Download it before you close this page.";
      this.#notice.fail(`Your work cannot be saved: storage is full or blocked (${messageOf(error)}). ${advice}`);
    }
  }

  #import(upload: Upload, paper?: string): void {
    try {
      if (this.studio.supply(upload)) {
        this.#reload();
      } else if (this.studio.has(upload) && confirm(REPLACE)) {
        this.studio.replace(upload, this.player.stage);
      } else {
        const studio = Studio.fromUpload(upload, paper);
        this.#switchTo(studio, studio.start());
        this.#notice.say(this.player.stage.notes.map((note) => `Assuming that ${note}.`).join("\n"));
      }
      this.#keep();
      upload.free();
    } catch (error) {
      const isAboutPaper = paper !== undefined || messageOf(error).includes("--paper");
      this.#notice.fail(error, isAboutPaper ? (paper) => this.#import(upload, paper) : undefined);
    }
  }

  #download(): void {
    this.#reload();
    const files = this.studio.files().map((name) => [name, this.studio.file(name)]);
    saveFile(`${this.studio.title}.zip`, zipSync(Object.fromEntries(files)), "application/zip");
    if (Studio.hasRust(this.player.stage)) this.#notice.say("Part of this game is Rust, which its files do not hold.");
  }

  #export(): void {
    if (!this.#reload()) this.#notice.say("The text has an error, so the last good scene was exported.");
    const page = this.studio.gamePage(new TextDecoder().decode(embedded("game")), embedded("engine"));
    saveFile(`${this.studio.title}.html`, page, "text/html");
  }

  async #delete(): Promise<void> {
    const name = await this.#ownName;
    if (name === undefined || !confirm(`Delete ${name} for good?`)) return;
    const deleted = this.#shelf.delete(name);
    location.hash = FIRST_SCENE;
    await deleted.catch((error) => this.#notice.fail(error));
  }

  #connectFileControls(): void {
    addEventListener("hashchange", () => this.#followLink());
    // With the keyboard, the arrow keys go on through the list. After a click they should play.
    let wasClicked = false;
    element("scenes").onpointerdown = element("scenes").onkeydown = ({ type }: Event) => {
      wasClicked = type === "pointerdown";
    };
    element("scenes").onchange = () => {
      history.replaceState(null, "", `#${encodeURIComponent(element<HTMLSelectElement>("scenes").value)}`);
      this.#followLink();
      if (wasClicked) this.player.canvas.focus();
    };
    element("texts").onchange = () => {
      this.#showText();
      this.#reload();
    };
    element("download").onclick = () => this.#download();
    element("export").onclick = () => this.#export();
    element("delete").onclick = () => this.#delete();
    listenForFiles((upload) => upload.then((files) => this.#import(files)).catch((error) => this.#notice.fail(error)));
  }

  #connectPlayControls(): void {
    const actions: Record<string, (stage: Stage) => void> = {
      restart: (stage) => this.studio.restart(stage),
      back: (stage) => stage.stepBack(),
      step: (stage) => stage.step(this.player),
      pause: (stage) => Object.assign(stage, { paused: !stage.paused }),
      probe: (stage) => Object.assign(stage, { probing: !stage.probing }),
      undo: (stage) => this.studio.undo(stage) && this.onPainted(),
      redo: (stage) => this.studio.redo(stage) && this.onPainted(),
    };
    for (const [id, action] of Object.entries(actions)) {
      element(id).onclick = () => this.attempt(() => action(this.player.stage));
    }
    addEventListener("keydown", (event) => {
      const id = { z: event.shiftKey ? "redo" : "undo", y: "redo" }[event.key.toLowerCase()];
      const isTyping = document.activeElement?.matches(".cm-content, #paper");
      if (id && (event.ctrlKey || event.metaKey) && !isTyping) element(id).click();
    });
    // After a click on a control, Space should jump and not press it again. A key's click has no `detail`.
    for (const bar of document.querySelectorAll<HTMLElement>(".play, nav")) {
      bar.addEventListener("click", (event) => event.detail > 0 && this.player.canvas.focus({ preventScroll: true }));
    }
  }

  #onFrame(): void {
    const { stage } = this.player;
    this.studio.afterTicks(stage);
    this.#tools.showPalette();
    element("tick").textContent = `tick ${stage.ticks}`;
    element("pause").textContent = stage.paused ? "Resume" : "Pause";
    element<HTMLInputElement>("probe").checked = stage.probing;
    element("readout").hidden = !stage.probing;
    element<HTMLButtonElement>("undo").disabled = !this.studio.canUndo;
    element<HTMLButtonElement>("redo").disabled = !this.studio.canRedo;
  }
}

function printReadouts(text: string): void {
  const readout = element("readout");
  readout.textContent = (readout.textContent + text).split("\n").slice(-READOUT_LINES).join("\n");
  readout.scrollTop = readout.scrollHeight;
}

async function start(): Promise<Player> {
  const shelf = new Shelf();
  // Storage that is blocked is reported once there is something to lose.
  await Promise.all([init({ module_or_path: engineModule() }), shelf.load().catch(() => {})]);
  return new Playground(shelf).player;
}

announce(start());
