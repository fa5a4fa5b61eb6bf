// The figures of docs/web.md, from real Chromium.

import { statSync } from "node:fs";
import { browser, build, visit } from "./support.ts";

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

/** Notes when each frame's work ends and how long it took, and the browser's own part of that. */
function prepare(): void {
  const [request, put] = [requestAnimationFrame, CanvasRenderingContext2D.prototype.putImageData];
  CanvasRenderingContext2D.prototype.putImageData = function (image: ImageData) {
    const start = performance.now();
    Reflect.apply(put, this, [image, 0, 0]);
    performance.measure("put", { start });
  };
  globalThis.requestAnimationFrame = (work) =>
    request((time) => {
      const start = performance.now();
      work(time);
      performance.measure("frame", { start });
    });
}

const quest = build("quest.html", "quest");
const starts: number[] = [];
for (let round = 0; round < 5; round++) {
  await using page = await visit(quest, { prepare });
  const end = () => performance.getEntriesByName("frame").map((frame) => frame.startTime + frame.duration)[0];
  starts.push(Number(await (await page.waitForFunction(end)).jsonValue()));
}
console.log(`quest, exported: ${(statSync(quest).size / 1e6).toFixed(2)} MB`);
console.log(`from opening it to its first frame: ${median(starts).toFixed(0)} ms`);

{
  await using page = await visit(build("crowd.html", "crowd"), { prepare });
  await page.waitForTimeout(6000);
  const durations = (name: string) => performance.getEntriesByName(name).map((entry) => entry.duration);
  const usual = async (name: string) => median((await page.evaluate(durations, name)).slice(-180)).toFixed(1);
  console.log(`crowd, 10,000 balls in 1280×720: ${await usual("frame")} ms, ${await usual("put")} in putImageData`);
}

{
  await using page = await visit(build("wall.html", "wall"));
  const [ours, theirs] = await page.evaluate(async () => {
    const context = new OffscreenCanvas(500, 500).getContext("2d", { willReadFrequently: true });
    if (!context) throw new Error("there is no 2D canvas");
    const withCanvas = (): void => {
      for (let x = 100, isBlocked = false; !isBlocked; x++) {
        context.fillStyle = "black";
        context.fillRect(x - 1, 50, 252, 100);
        context.fillStyle = "yellow";
        context.fillRect(350, 50, 1, 100);
        context.fillStyle = "green";
        context.fillRect(x, 50, 100, 50);
        isBlocked = context
          .getImageData(x + 100, 50, 1, 50)
          .data.join()
          .includes("255,255,0,255");
      }
    };
    const best = async (job: () => unknown): Promise<number> => {
      let least = Number.POSITIVE_INFINITY;
      for (let round = 0; round < 10; round++) {
        const start = performance.now();
        for (let count = 0; count < 20; count++) await job();
        least = Math.min(least, performance.now() - start);
      }
      return (least * 1000) / 20 / 151;
    };
    return [await best(() => pixelprobe.run(151)), await best(withCanvas)];
  });
  console.log(`wall, a tick with its strip as text: ${ours?.toFixed(1)} µs; by getImageData ${theirs?.toFixed(1)} µs`);
}
await browser.close();
