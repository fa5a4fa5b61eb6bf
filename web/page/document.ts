// The page's elements, and the files that are embedded in it or saved from it.

export function element<T extends Element = HTMLElement>(id: string): T {
  const found = document.querySelector<T>(`#${id}`);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

export function embedded(id: "engine" | "game"): Uint8Array<ArrayBuffer> {
  return Uint8Array.fromBase64(element(id).textContent);
}

/** The WebAssembly module, unpacked. */
export function engineModule(): Promise<ArrayBuffer> {
  const packed = new Blob([embedded("engine")]).stream();
  return new Response(packed.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows an error under the game or the editor, or with none hides it. */
export function showError(text = ""): void {
  Object.assign(element("error"), { textContent: text, hidden: !text });
}

export function saveFile(name: string, contents: BlobPart, type: string): void {
  const href = URL.createObjectURL(new Blob([contents], { type }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
