// The painting tools and their palette.

import { Studio } from "#engine";
import { element } from "./document.ts";
import type { Player } from "./player.ts";

/** How many milliseconds pass between balls while the pointer is held. */
const BALL_INTERVAL = 60;

/** What the tools need of the playground. */
export interface Desk {
  player: Player;
  studio: Studio;
  /** Runs something that the engine may refuse, and tells the user if it does. */
  attempt(action: () => void): void;
  onPainted(): void;
}

function chosen(group: string): string {
  return element(group).querySelector<HTMLInputElement>(":checked")?.value ?? "";
}

export class Tools {
  #desk: Desk;
  #materials = "";

  constructor(desk: Desk) {
    this.#desk = desk;
    desk.player.canvas.addEventListener("pointerdown", (event) => this.#begin(event));
    element("tools").onchange = () => this.choose(chosen("tools"));
    element("palette").onchange = () => ["play", "eraser", "balls"].includes(chosen("tools")) && this.choose("brush");
    this.choose("brush");
  }

  choose(tool: string): void {
    for (const input of element("tools").querySelectorAll("input")) input.checked = input.value === tool;
    this.#desk.player.takesClicks = tool === "play";
  }

  /** Lists the materials of the scene that is being played, and keeps the choice if it can. */
  showPalette(): void {
    const materials = Studio.materials(this.#desk.player.stage).map(({ name, detail }) => ({ name, color: detail }));
    if (this.#materials === JSON.stringify(materials)) return;
    this.#materials = JSON.stringify(materials);
    const before = element("palette").querySelector(":checked + span")?.textContent;
    const choice = materials.find(({ name }) => name === before) ?? materials[0];
    const chips = materials.map(({ name, color }) => {
      const chip = Object.assign(document.createElement("label"), { className: "chip" });
      const input = { type: "radio", name: "material", value: color, checked: name === choice?.name };
      chip.style.setProperty("--color", color);
      chip.append(
        Object.assign(document.createElement("input"), input),
        Object.assign(document.createElement("span"), { textContent: name }),
      );
      return chip;
    });
    element("palette").replaceChildren(...chips);
  }

  #begin(first: PointerEvent): void {
    const [{ player, studio }, tool] = [this.#desk, chosen("tools")];
    if (tool === "play" || first.button !== 0 || !first.isPrimary) return;
    const [stage, ending] = [player.stage, new AbortController()];
    // The size is in pixels, but grows with a view so large that those would be too fine to paint with.
    const size = element<HTMLInputElement>("size").valueAsNumber * Math.max(1, Math.floor(stage.width / 640));
    const color = tool === "eraser" ? undefined : chosen("palette");
    const act = (action: () => void): void => {
      if (player.stage === stage) this.#desk.attempt(action);
      player.redraw();
    };
    const on = (type: "pointermove" | "pointerup", action: (event: PointerEvent) => void) =>
      player.canvas.addEventListener(type, (event) => event.isPrimary && act(() => action(event)), {
        signal: ending.signal,
      });
    let from = Studio.pointedAt(stage);
    const paint = (): void => {
      studio.stroke(stage, from, size, color);
      from = Studio.pointedAt(stage);
    };

    if (tool === "balls") {
      const drop = (): void => act(() => Studio.dropBall(stage, Math.max(2, size / 2)));
      const timer = setInterval(drop, BALL_INTERVAL);
      ending.signal.onabort = () => clearInterval(timer);
      drop();
    } else if (tool === "fill") {
      act(() => studio.fill(stage, chosen("palette")));
    } else if (tool === "line") {
      on("pointermove", (event) => showGuide(first, event, (size * player.canvas.clientWidth) / stage.width));
      on("pointerup", paint);
      ending.signal.onabort = () => showGuide(first, first, 0);
    } else {
      on("pointermove", paint);
      act(paint);
    }
    player.canvas.addEventListener("lostpointercapture", () => ending.abort(), { once: true });
    ending.signal.addEventListener("abort", () => act(() => studio.endStroke(stage) && this.#desk.onPainted()));
  }
}

/** Shows where a line will go. */
function showGuide(from: MouseEvent, to: MouseEvent, width: number): void {
  const ends = { x1: from.clientX, y1: from.clientY, x2: to.clientX, y2: to.clientY };
  for (const [name, value] of Object.entries({ ...ends, stroke: chosen("palette"), "stroke-width": width })) {
    element("guide-line").setAttribute(name, String(value));
  }
}
