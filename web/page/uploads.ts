// The ways in which files reach the page: its buttons, dropping and pasting.

import { unzipSync } from "fflate";
import { Upload } from "#engine";
import { element } from "./document.ts";

type Named = [path: string, file: File];

/** Calls `take` with each set of files that the user brings. */
export function listenForFiles(take: (upload: Promise<Upload>) => void): void {
  const named = (files: FileList | null | undefined): Named[] => Array.from(files ?? [], (file) => [file.name, file]);
  for (const [button, id] of Object.entries({ open: "files", photograph: "camera" })) {
    const input = element<HTMLInputElement>(id);
    element(button).onclick = () => input.click();
    input.onchange = () => {
      if (input.files?.length) take(read(named(input.files)));
      input.value = "";
    };
  }
  addEventListener("paste", (event) => {
    if (event.clipboardData?.files.length) take(read(named(event.clipboardData.files)));
  });
  addEventListener("dragover", (event) => event.preventDefault());
  const onDrop = (event: DragEvent): void => {
    if (!event.dataTransfer?.files.length) return;
    // The editor would insert a dropped file as text.
    event.preventDefault();
    event.stopPropagation();
    const entries = Array.from(event.dataTransfer.items, (item) => item.webkitGetAsEntry()).filter((entry) => !!entry);
    const hasFolder = entries.some((entry) => entry.isDirectory);
    take(hasFolder ? filesIn(entries).then(read) : read(named(event.dataTransfer.files)));
  };
  addEventListener("drop", onDrop, { capture: true });
}

async function filesIn(entries: FileSystemEntry[]): Promise<Named[]> {
  const all: Named[] = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    if (entry.isFile) {
      all.push([entry.fullPath.slice(1), await new Promise((...ends) => (entry as FileSystemFileEntry).file(...ends))]);
      continue;
    }
    // A folder's entries come some at a time.
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = (): Promise<FileSystemEntry[]> => new Promise((...ends) => reader.readEntries(...ends));
    for (let some = await next(); some.length > 0; some = await next()) all.push(...(await filesIn(some)));
  }
  return all;
}

async function read(files: Named[]): Promise<Upload> {
  const upload = new Upload();
  for (const [path, file] of files) {
    upload.reserve(path, file.size);
    const bytes = await file.bytes();
    const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
      upload.reserve(name, originalSize);
      return !name.endsWith("/") && !name.startsWith("__MACOSX");
    };
    const contents = /\.zip$/i.test(path) ? unzipSync(bytes, { filter }) : { [path]: bytes };
    for (const [name, own] of Object.entries(contents)) upload.add(name, own);
  }
  return upload;
}
