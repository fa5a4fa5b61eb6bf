// The page of a game in Rust. Loading its module runs its `main`, which ends by calling `pixelprobe.start`.

import init from "#program";
import { engineModule } from "./document.ts";
import { announce, Player } from "./player.ts";

const { promise, resolve, reject } = Promise.withResolvers<Player>();
announce(promise);
pixelprobe.fail = reject;
pixelprobe.start = (title, stage) => {
  document.title = title;
  resolve(new Player(stage));
};
init({ module_or_path: engineModule() }).then(() => reject("`main` ended without calling `App::main`"), reject);
