// Real Chromium, pages that are opened from disk, and the native program to compare them with.

import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type BrowserContextOptions, chromium, type Page } from "playwright-core";

export const ROOT = join(import.meta.dirname, "../..");
export const scratch = mkdtempSync(join(tmpdir(), "pixelprobe-"));
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
export const browser = await chromium.launch({ executablePath });

export function run(program: string, ...all: string[]): string {
  return execFileSync(program, all, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 30, stdio: "pipe" });
}

/** Runs `cargo xtask web`, and returns the file. */
export function build(name: string, ...scene: string[]): string {
  run("cargo", "xtask", "web", ...scene, "--out", join(scratch, name));
  return join(scratch, name);
}

/** Runs the program that `cargo build` has made. */
export function native(...all: string[]): string {
  return run(join(ROOT, "target/debug/pixelprobe"), ...all);
}

export function nativeRun(scene: string, ticks: number, ...more: string[]): string {
  return native("run", scene, "--headless", "--format", "json", "--ticks", String(ticks), ...more);
}

export function pageRun(page: Page, ticks: number): Promise<string> {
  return page.evaluate((ticks) => pixelprobe.run(ticks), ticks);
}

export interface Visit extends BrowserContextOptions {
  hash?: string;
  /** A script that runs before the page's. */
  prepare?: () => void;
}

/** Opens a page in a new profile. Disposing of it fails if it has thrown or has asked the network for anything. */
export async function visit(file: string, { hash = "", prepare, ...options }: Visit = {}): Promise<Page> {
  const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
  const [page, faults] = [await context.newPage(), new Set<string>()];
  page.setDefaultTimeout(20_000);
  page.on("pageerror", (error) => faults.add(error.message));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || faults.add(request.url()));
  if (prepare) await page.addInitScript(prepare);
  await page.goto(pathToFileURL(file) + hash);
  await pageRun(page, 0);
  page[Symbol.asyncDispose] = async () => {
    await context.close();
    if (faults.size > 0) throw new Error([...faults].join("\n"));
  };
  return page;
}

export function frames(page: Page): Promise<unknown> {
  return page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
}

/** The colour that shows at a pixel of a view that is so many wide. */
export async function colorAt(page: Page, x: number, y: number, width: number): Promise<string> {
  await frames(page);
  return page.locator("#screen").evaluate(
    (canvas: HTMLCanvasElement, { x, y, width }) => {
      const scale = canvas.width / width;
      const pixel = canvas.getContext("2d")?.getImageData((x + 0.5) * scale, (y + 0.5) * scale, 1, 1).data ?? [];
      return `#${Uint8Array.from(pixel).subarray(0, 3).toHex().toUpperCase()}`;
    },
    { x, y, width },
  );
}

/** Drags the pointer through some pixels of a view that is so many wide. */
export async function drag(page: Page, width: number, ...pixels: [number, number][]): Promise<void> {
  await frames(page);
  const box = await page.locator("#screen").boundingBox();
  if (!box) throw new Error("the game is not in view");
  for (const [index, [x, y]] of pixels.entries()) {
    await page.mouse.move(box.x + ((x + 0.5) * box.width) / width, box.y + ((y + 0.5) * box.width) / width);
    if (index === 0) await page.mouse.down();
  }
  await page.mouse.up();
}

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Presses a button, and returns the file that it saves. */
export async function saved(page: Page, button: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  const path = join(mkdtempSync(join(scratch, "saved-")), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

export async function type(page: Page, text: string): Promise<void> {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.insertText(text);
}
