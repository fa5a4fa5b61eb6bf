// The user's own games. They are kept in memory, and copied to the browser's storage as far as it allows.

import { createStore, del, entries, get, keys, set, type UseStore } from "idb-keyval";

export class Shelf {
  #games = new Map<string, Uint8Array>();
  /** The names of those that would not survive a reload. */
  #unsaved = new Set<string>();
  #store: UseStore = createStore("pixelprobe", "games");
  #settings: UseStore = createStore("pixelprobe-settings", "settings");
  /** The name of the game that had been changed last when the page opened. */
  latest?: string;

  constructor() {
    addEventListener("beforeunload", (event) => this.#unsaved.size > 0 && event.preventDefault());
  }

  async load(): Promise<void> {
    for (const [name, bytes] of await entries<string, Uint8Array>(this.#store)) this.#games.set(name, bytes);
    const latest = await get<string>("latest", this.#settings);
    if (latest && this.#games.has(latest)) this.latest = latest;
  }

  get names(): string[] {
    return [...this.#games.keys()].sort();
  }

  get(name: string): Uint8Array | undefined {
    return this.#games.get(name);
  }

  /** A name that no game has. Another tab may have added some, so storage is read again. */
  async freeName(title: string): Promise<string> {
    const stored = await Promise.try(() => keys<string>(this.#store)).catch(() => []);
    const taken = new Set([...stored, ...this.#games.keys()]);
    let name = `my-${title}`;
    for (let number = 2; taken.has(name); number++) name = `my-${title}-${number}`;
    return name;
  }

  async put(name: string, bytes: Uint8Array): Promise<void> {
    this.#games.set(name, bytes);
    this.#unsaved.add(name);
    await set(name, bytes, this.#store);
    if (this.#games.get(name) === bytes) this.#unsaved.delete(name);
    await set("latest", name, this.#settings);
  }

  async delete(name: string): Promise<void> {
    this.#games.delete(name);
    this.#unsaved.delete(name);
    await del(name, this.#store);
  }
}
