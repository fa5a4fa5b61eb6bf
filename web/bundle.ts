// Prints one of the pages with its script and its styles inside. `cargo xtask web` fills in the rest.

import { readFile } from "node:fs/promises";
import { build } from "esbuild";

const page = process.argv[2];
const { outputFiles } = await build({
  entryPoints: [`page/${page}.ts`],
  alias: { "#engine": "./build/engine.js", "#program": "./build/program.js" },
  bundle: true,
  minify: true,
  format: "esm",
  outdir: "build",
  write: false,
});
const part = (extension: string): string => outputFiles.find(({ path }) => path.endsWith(extension))?.text ?? "";
const read = (name: string): Promise<string> => readFile(`page/${name}.html`, "utf8");
const parts: Record<string, string> = {
  body: (await read(page === "playground" ? "playground" : "game")).replace("<!--pad-->", await read("pad")),
  style: `<style>${part(".css")}</style>`,
  script: `<script type="module">${part(".js")}</script>`,
};
process.stdout.write((await read("frame")).replace(/<!--(body|style|script)-->/g, (_, name) => parts[name] ?? ""));
