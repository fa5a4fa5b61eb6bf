// The page of one exported game.

import init, { Studio } from "#engine";
import { embedded, engineModule } from "./document.ts";
import { announce, Player } from "./player.ts";

announce(init({ module_or_path: engineModule() }).then(() => new Player(Studio.fromBytes(embedded("game")).start())));
