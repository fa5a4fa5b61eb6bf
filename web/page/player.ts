// Joins a stage to the page: the canvas, the speaker, the keyboard, the pointer and the touch controls.

import type { Host, Stage } from "#engine";
import { element, messageOf, showError } from "./document.ts";
import "./player.css";

const MOUSE_BUTTONS = ["MouseLeft", "MouseMiddle", "MouseRight"];

declare global {
  var pixelprobe: {
    /** What `--headless --format json --ticks N` prints for the open scene. */
    run(ticks: number): Promise<string>;
    /** A game in Rust calls one of these from `App::main`. */
    start?(title: string, stage: Stage): void;
    fail?(error: string): void;
  };
}

/** Offers `pixelprobe.run` at once, so that a caller need not know when the engine has loaded. */
export function announce(player: Promise<Player>): void {
  player.catch((error) => showError(messageOf(error)));
  globalThis.pixelprobe = {
    async run(ticks) {
      if (!Number.isInteger(ticks) || ticks < 0 || ticks >= 2 ** 32) throw new RangeError(`cannot run ${ticks} ticks`);
      return (await player).stage.transcript(ticks);
    },
  };
}

export class Player implements Host {
  readonly canvas = element<HTMLCanvasElement>("screen");
  /** Whether the game gets the pointer's buttons. */
  takesClicks = true;
  /** Called in each frame in which something has changed, before it is drawn. */
  onFrame = (): void => {};
  print = (_readouts: string): void => {};
  #stage: Stage;
  #context = this.canvas.getContext("2d", { alpha: false });
  #audio?: AudioContext;
  #width = 1;
  #isStale = true;

  constructor(stage: Stage) {
    this.#stage = stage;
    this.#listenToKeys();
    this.#listenToPointer();
    new ResizeObserver(([entry]) => {
      this.#width = Math.round((entry?.contentRect.width ?? 1) * devicePixelRatio);
      this.redraw();
    }).observe(this.canvas);
    this.canvas.focus({ preventScroll: true });
    stage.wake();
    requestAnimationFrame(() => this.#frame());
  }

  get stage(): Stage {
    return this.#stage;
  }

  set stage(stage: Stage) {
    this.#stage.free();
    this.#stage = stage;
    this.redraw();
  }

  redraw(): void {
    this.#isStale = true;
  }

  show(pixels: Uint8ClampedArray<ArrayBuffer>, width: number, height: number): void {
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    // Picking the nearest pixel keeps edges crisp when enlarging, but would lose thin walls when shrinking.
    this.canvas.style.imageRendering = width <= this.#width ? "pixelated" : "auto";
    this.#context?.putImageData(new ImageData(pixels, width, height), 0, 0);
  }

  play(samples: Float32Array, sampleRate: number): void {
    // Browsers keep a page silent until it has been touched, and would play all that was held back at once.
    if (!navigator.userActivation.hasBeenActive || samples.length === 0) return;
    this.#audio ??= new AudioContext();
    const buffer = new AudioBuffer({ length: samples.length / 2, numberOfChannels: 2, sampleRate });
    for (const channel of [0, 1]) {
      buffer.getChannelData(channel).set(samples.filter((_, index) => index % 2 === channel));
    }
    const source = new AudioBufferSourceNode(this.#audio, { buffer });
    source.connect(this.#audio.destination);
    source.start();
  }

  /** Moves the game's pointer to that of an event. */
  point(event: MouseEvent): void {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    this.#stage.point((event.clientX - left) / width, (event.clientY - top) / height);
  }

  #frame(): void {
    requestAnimationFrame(() => this.#frame());
    try {
      if (!document.hidden && this.#stage.advance(this)) this.#isStale = true;
    } catch (error) {
      showError(messageOf(error));
      this.#isStale = true;
    }
    if (this.#isStale) {
      this.#isStale = false;
      this.onFrame();
      element("stage").style.setProperty("--shape", String(this.#stage.shape));
      this.#stage.draw(this, this.#width);
    }
  }

  #listenToKeys(): void {
    addEventListener("keydown", (event) => {
      this.#audio?.resume();
      const isOurs = event.target === this.canvas || event.target === document.body;
      // Tab and the shortcuts stay the browser's.
      if (!isOurs || event.code === "Tab" || event.ctrlKey || event.metaKey || event.altKey) return;
      if (this.#stage.press(event.code)) event.preventDefault();
    });
    addEventListener("keyup", (event) => this.#stage.release(event.code));
    addEventListener("blur", () => this.#stage.wake());
    document.addEventListener("visibilitychange", () => this.#stage.wake());
    for (const button of element("pad").querySelectorAll("button")) {
      const key = button.dataset.key ?? "";
      button.onpointerdown = (event) => {
        event.preventDefault();
        // Without this a thumb could not slide from one button to the next.
        button.releasePointerCapture(event.pointerId);
        this.#stage.press(key);
      };
      button.onpointerenter = (event) => event.buttons && this.#stage.press(key);
      button.onpointerup = button.onpointerleave = () => this.#stage.release(key);
      button.oncontextmenu = () => false;
    }
  }

  #listenToPointer(): void {
    addEventListener("pointerup", () => this.#audio?.resume());
    this.canvas.oncontextmenu = () => false;
    this.canvas.addEventListener("pointermove", (event) => this.point(event));
    this.canvas.addEventListener("pointerdown", (event) => {
      this.canvas.setPointerCapture(event.pointerId);
      this.point(event);
      if (this.takesClicks) this.#stage.press(MOUSE_BUTTONS[event.button] ?? "");
    });
    this.canvas.addEventListener("lostpointercapture", () => {
      for (const button of MOUSE_BUTTONS) this.#stage.release(button);
    });
  }
}
