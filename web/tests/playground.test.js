import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { unzipSync } from "fflate";
import * as support from "./support.ts";

const { browser, build, colorAt, drag, frames, native, nativeRun, pageRun, press, ROOT, saved, scratch, type, visit } =
  support;
const playground = build("playground.html");
const [YELLOW, BLACK] = ["#FFFF00", "#000000"];
after(() => browser.close());

const lastLine = (text) => JSON.parse(text.trim().split("\n").at(-1));
const tickOf = async (page) => Number((await frames(page).then(() => page.textContent("#tick"))).split(" ")[1]);
const file = (name, contents) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) });

function unpack(zip) {
  for (const [name, bytes] of Object.entries(unzipSync(readFileSync(zip)))) {
    mkdirSync(dirname(join(dirname(zip), name)), { recursive: true });
    writeFileSync(join(dirname(zip), name), bytes);
  }
  return zip.replace(/zip$/, "toml");
}

/** The `wall` scene, paused at its start. */
async function wall(options = {}) {
  const page = await visit(playground, { hash: "#wall", ...options });
  await press(page, "Pause");
  await press(page, "Restart");
  return page;
}

test("every built-in scene prints what the native program does", async () => {
  await using page = await visit(playground);
  const names = native("list").match(/^\S+/gm);
  assert.deepEqual(await page.locator("#scenes option").allTextContents(), names);
  for (const name of names) {
    await page.selectOption("#scenes", name);
    const ticks = name === "crowd" ? 40 : 300;
    assert.ok((await pageRun(page, ticks)) === nativeRun(name, ticks), name);
  }
});

test("it pauses, steps both ways, and shows what the probe reads", async () => {
  await using page = await wall();
  for (const button of ["Step", "Step", "Step", "Step back"]) await press(page, button);
  assert.equal(await tickOf(page), 2);
  // The box began at x = 100 and is 100 wide.
  assert.deepEqual([await colorAt(page, 101, 70, 500), await colorAt(page, 201, 70, 500)], [BLACK, "#008000"]);
  assert.notEqual(await colorAt(page, 202, 70, 500), BLACK);
  await press(page, "Resume");
  await page.getByText("150 box probe right from (350, 50): 50×#FFFF00").waitFor();
});

test("a stroke collides at once, can be undone, survives a reload and plays alike natively", async () => {
  await using page = await wall();
  await drag(page, 500, [300, 20], [300, 80], [300, 140]);
  await press(page, "Resume");
  // The brush is 8 wide, about the middle of pixel 300.
  await page.getByText(/box hit wall at \(29[67], 50\)/).waitFor();
  await press(page, "Undo");
  assert.equal(await colorAt(page, 300, 130, 500), BLACK);
  assert.deepEqual(lastLine(await pageRun(page, 200)).movers[0].position, [250, 50]);
  await page.keyboard.press("Control+Shift+Z");
  assert.equal(await colorAt(page, 300, 130, 500), YELLOW);

  const painted = await pageRun(page, 200);
  await page.selectOption("#scenes", "wall");
  assert.equal(await pageRun(page, 200), nativeRun("wall", 200));
  await page.selectOption("#scenes", "my-wall");
  await page.reload();
  assert.equal(await pageRun(page, 200), painted);
  const zip = await saved(page, "Download");
  assert.equal(nativeRun(unpack(zip), 200), painted);

  await using other = await visit(playground);
  await other.setInputFiles("#files", zip);
  await other.getByText("Saved in this browser").waitFor();
  assert.equal(await pageRun(other, 200), painted);
});

test("the line, the fill, the eraser and the balls do what they say", async () => {
  await using page = await wall();
  await page.getByLabel("Line").check();
  await drag(page, 500, [0, 400], [250, 200], [499, 400]);
  assert.deepEqual([await colorAt(page, 250, 400, 500), await colorAt(page, 250, 200, 500)], [YELLOW, BLACK]);
  await page.getByLabel("Fill").check();
  await drag(page, 500, [250, 450]);
  assert.deepEqual([await colorAt(page, 5, 495, 500), await colorAt(page, 5, 390, 500)], [YELLOW, BLACK]);
  await page.getByLabel("Eraser").check();
  await drag(page, 500, [350, 40], [350, 160]);
  assert.deepEqual(lastLine(await pageRun(page, 300)).movers[0].position, [400, 50]);
  await page.getByLabel("Balls").check();
  await drag(page, 500, [50, 300]);
  await press(page, "Resume");
  await page.getByText(/mover\.\d+ hit wall at \(\d+, 39[67]\)/).waitFor();
});

test("every built-in scene can be painted on, and a stroke outlives a rule's restart", async () => {
  await using page = await visit(playground);
  for (const name of native("list").match(/^\S+/gm)) {
    await page.selectOption("#scenes", name);
    await page.getByLabel("Brush").check();
    await drag(page, 100, [50, 10], [55, 12]);
    await page.locator(`#scenes option:text-is("my-${name}")`).waitFor({ state: "attached" });
    assert.ok(await page.locator("#notice").isHidden(), name);
  }
  await type(page, "size = [100, 100]\nmaterials.wall = 'yellow'\nrule = [{ when.every = 20, do.restart = true }]");
  await page.getByRole("radio", { name: "wall" }).waitFor();
  await page.waitForFunction(() => document.querySelector("canvas").width === 100);
  await drag(page, 100, [50, 50]);
  await page.waitForTimeout(1000);
  assert.equal(await colorAt(page, 50, 50, 100), YELLOW);
});

test("strokes follow the text: they outlast a smaller world, and go with their key", async () => {
  await using page = await wall();
  const resize = async (width, more) => {
    await type(page, `size = [${width}, 100]\nbackground = 'black'\nmaterials.wall = 'yellow'\n${more}`);
    await page.waitForFunction((width) => document.querySelector("canvas").width === width, width);
  };
  await page.getByLabel("Show the probe").uncheck();
  await drag(page, 500, [300, 20]);
  await resize(100, "edits = 'wall-edits.png'");
  await drag(page, 100, [50, 50]);
  await resize(400, "edits = 'wall-edits.png'");
  assert.equal(await colorAt(page, 300, 20, 400), YELLOW);
  await resize(401, "");
  await drag(page, 401, [200, 50]);
  await press(page, "Restart");
  assert.deepEqual([await colorAt(page, 300, 20, 401), await colorAt(page, 200, 50, 401)], [BLACK, YELLOW]);
});

test("an error shows at its line, the last good scene plays on, and the draft is kept", async () => {
  await using page = await visit(playground, { hash: "#wall" });
  await type(page, "size = [50, 50]\n\ngravty = [0, 1]");
  await page.getByText(/wall\.toml:3: .*gravty/).waitFor();
  assert.equal(
    await page
      .locator(".cm-lintRange-error")
      .allTextContents()
      .then((all) => all.join("")),
    "gravty = [0, 1]",
  );
  await page.reload();
  await page.getByText(/wall\.toml:3: /).waitFor();
  assert.equal(await pageRun(page, 200), nativeRun("wall", 200));

  await type(page, "size = [50, 50]\n[[mover]]\nsprite = 'art/lift.png'");
  await page.getByText(/art\/lift\.png: no such file/).waitFor();
  await page.setInputFiles("#files", join(ROOT, "assets/cave/lift.png"));
  await page.locator("#error").waitFor({ state: "hidden" });
  assert.equal(lastLine(await pageRun(page, 1)).movers.length, 1);

  page.once("dialog", (dialog) => dialog.accept());
  await page.setInputFiles("#files", file("lift.png", "P2 9 9 255".concat(" 77".repeat(81), "\n")));
  await page.waitForFunction(
    () => document.querySelector("canvas").getContext("2d").getImageData(2, 2, 1, 1).data[0] === 77,
  );
  assert.equal(await page.inputValue("#scenes"), "my-wall");
});

test("a photograph, a scene with its files and a robot map open, are dropped or are pasted", async () => {
  await using page = await visit(playground);
  const opened = (name) => page.locator(`#scenes option:text-is("my-${name}")`).waitFor({ state: "attached" });
  await page.setInputFiles("#camera", join(ROOT, "docs/images/drawing.jpg"));
  await page.getByText("this is a photograph of a drawing").waitFor();
  assert.equal(nativeRun(unpack(await saved(page, "Download")), 100), await pageRun(page, 100));

  const cave = ["cave.toml", "cave/level.png", "cave/backdrop.png", "cave/hero.png", "cave/lift.png"];
  await page.setInputFiles(
    "#files",
    cave.map((name) => join(ROOT, "assets", name)),
  );
  await opened("cave");
  assert.equal(await pageRun(page, 200), nativeRun("cave", 200));

  const cells = Array.from({ length: 900 }, (_, at) => (at % 30 === 0 || at < 30 ? 0 : 254)).join(" ");
  const keys = "resolution: 0.05\norigin: [-0.5, -0.5, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196";
  for (const [name, event] of [
    ["dropped", "drop"],
    ["pasted", "paste"],
  ]) {
    const files = { [`${name}.yaml`]: `image: room.pgm\n${keys}`, "room.pgm": `P2 30 30 255 ${cells}\n` };
    await page.evaluate(
      ([files, event]) => {
        const data = new DataTransfer();
        for (const [name, text] of Object.entries(files)) data.items.add(new File([text], name));
        const paste = new ClipboardEvent("paste", { clipboardData: data });
        dispatchEvent(event === "drop" ? new DragEvent("drop", { dataTransfer: data }) : paste);
      },
      [files, event],
    );
    await opened(name);
    await page.getByRole("radio", { name: "occupied" }).waitFor();
    for (const [name, text] of Object.entries(files)) writeFileSync(join(scratch, name), text);
    assert.equal(await pageRun(page, 5), nativeRun(join(scratch, `${name}.yaml`), 5));
  }
});

test("a bad or huge file gets its message, and the page lives on", async () => {
  await using page = await visit(playground, { hash: "#wall" });
  const huge = join(scratch, "huge.png");
  writeFileSync(huge, Buffer.alloc((128 << 20) + 1));
  for (const [upload, message] of [
    [file("notes.png", "not a picture"), /notes\.png: /],
    [file("wide.pgm", "P5 60000 8000 255 "), /wide\.pgm: .*too large/],
    [file("big.toml", "size = [20000, 20000]"), /big\.toml:1: .*too large/],
    [file("<img src=x onerror=boom()>.toml", "level = 'a.png'"), /<img src=x onerror=boom\(\)>\.toml:1: /],
    [huge, /huge\.png: too long/],
  ]) {
    await page.setInputFiles("#files", upload);
    await page.locator("#notice").getByText(message).waitFor();
  }
  assert.equal(await pageRun(page, 200), nativeRun("wall", 200));
});

test("with storage blocked it says so, and still loses nothing to a change of scene", async () => {
  const prepare = () => {
    IDBFactory.prototype.open = () => {
      throw new DOMException("denied", "SecurityError");
    };
  };
  await using page = await wall({ prepare });
  await drag(page, 500, [300, 300]);
  await page.getByText("Your work cannot be saved").waitFor();
  await page.selectOption("#scenes", "cave");
  await page.selectOption("#scenes", "my-wall");
  assert.equal(await colorAt(page, 300, 300, 500), YELLOW);
});

test("a hidden page pauses, and does not race to catch up", async () => {
  await using page = await visit(playground);
  const [before, behind] = await page.evaluate(async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const tick = () => Number(document.querySelector("#tick").textContent.split(" ")[1]);
    const hide = (value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange"));
    };
    await frame();
    hide(true);
    const before = tick();
    await new Promise((done) => setTimeout(done, 1000));
    const shown = performance.now();
    hide(false);
    await frame();
    return [before, tick() - Math.ceil((performance.now() - shown) * 0.06)];
  });
  assert.ok(behind <= before, `${before} ${behind}`);
});

test("on a phone it fits, and the touch controls play", async () => {
  await using page = await visit(playground, { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true });
  await type(page, "size = [100, 60]\n[[mover]]\nrect = [0, 0, 10, 10]\ncolor = 'yellow'\nplayer = true\nspeed = 90");
  await page.waitForFunction(() => document.querySelector("canvas").width === 100);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await page.getByLabel("Right").tap();
  await page.waitForTimeout(100);
  assert.deepEqual(
    [await colorAt(page, 5, 5, 100), await colorAt(page, 95, 5, 100)].map((c) => c === YELLOW),
    [false, true],
  );
});

test("an exported game is the file that xtask makes, and its text stays text", async () => {
  const [name, words] = ["a<!--game-->&<b>.toml", "</script><script>boom()</script><!--"];
  const text = `size = [64, 64]\n[[mover]]\nname = '${words}'\nrect = [0, 0, 4, 4]\nvelocity = [1, 0]\n`;
  writeFileSync(join(scratch, name), text);
  await using page = await visit(playground);
  await page.setInputFiles("#files", file(name, text));
  await page.getByText("Saved in this browser").waitFor();
  const exported = await saved(page, "Export game");
  assert.ok(readFileSync(exported).equals(readFileSync(build("game.html", join(scratch, name)))));
  assert.ok(readFileSync(exported).length < 3e6);

  await using game = await visit(exported);
  assert.equal(await game.title(), "a<!--game-->&<b>");
  assert.equal(await pageRun(game, 100), nativeRun(join(scratch, name), 100));
});

test("an exported game has keys, sound and gamepads", async () => {
  const prepare = () => {
    globalThis.heard = [];
    AudioBufferSourceNode.prototype.start = function () {
      heard.push([this.buffer.duration, Math.max(...this.buffer.getChannelData(0))]);
    };
    globalThis.held = false;
    const shaped = (type, values) =>
      Object.create(type.prototype, Object.fromEntries(Object.entries(values).map(([key, value]) => [key, { value }])));
    const button = (index) => shaped(GamepadButton, { pressed: held && index === 0, value: +(held && index === 0) });
    const pad = { id: "pad", index: 0, connected: true, mapping: "standard", axes: [0, 0, 0, 0] };
    navigator.getGamepads = () => [
      shaped(Gamepad, { ...pad, buttons: Array.from({ length: 17 }, (_, n) => button(n)) }),
    ];
  };
  writeFileSync(join(scratch, "tone.ogg"), readFileSync(join(ROOT, "tests/sounds/tone.ogg")));
  const rules = "{ when.key = 'X', do.sound = 'tone.ogg' }, { when.key = 'PadA', do.sound = 'jump' }";
  writeFileSync(join(scratch, "noisy.toml"), `size = [64, 64]\nrule = [${rules}]`);
  await using page = await visit(build("noisy.html", join(scratch, "noisy.toml")), { prepare });
  await page.keyboard.press("x");
  const [seconds, peak] = await (await page.waitForFunction(() => heard[0])).jsonValue();
  // The file is a quarter of a second at half of full scale.
  assert.ok(Math.abs(seconds - 0.25) < 0.01 && Math.abs(peak - 0.5) < 0.05, `${seconds} ${peak}`);
  await page.evaluate("held = true");
  await page.waitForFunction(() => heard.length === 2);
});

test("a game in Rust that ends in App::main plays unchanged", async () => {
  const target = "wasm32-unknown-unknown";
  support.run("cargo", "build", "--example", "first_game", "--profile", "xtask", "--target", target);
  await using page = await visit(build("digger.html", `target/${target}/xtask/examples/first_game.wasm`));
  assert.equal(await page.title(), "digger");
  const flags = ["--headless", "--format", "json", "--ticks", "90"];
  assert.equal(await pageRun(page, 90), support.run("target/debug/examples/first_game", ...flags));
  assert.equal(await colorAt(page, 100, 160, 320), "#008000");
  await drag(page, 320, [100, 160]);
  await page.waitForTimeout(200);
  assert.notEqual(await colorAt(page, 100, 160, 320), "#008000");
});
