// Starts the page.

import { Address } from "./address.js";
import { byId, hush, say } from "./dom.js";
import { bundle } from "./engine.js";
import { listen } from "./input.js";
import { watchSight } from "./pace.js";
import { room, watchRoom } from "./picture.js";
import { Show } from "./show.js";

const show = new Show();
show.open(Address.current(), Address.wasPlaying());
addEventListener("hashchange", ({ newURL }) => {
  hush();
  // The page may have written its own again since.
  show.open(location.search + new URL(newURL).hash, Address.wasPlaying());
});
// Whoever leaves for the address bar should find this very moment there.
addEventListener("blur", () => show.status?.playing && show.withAddress(() => {}));
watchRoom(() => show.order({ do: "resize", room: room() }));
watchSight((isSeen) => show.see(isSeen));
listen(show);

byId("side").hidden = !bundle.page.panel;
byId("sound").hidden = !show.sound.awaitsTap;
if (show.sound.awaitsTap && bundle.page.panel) say("tap for sound");
