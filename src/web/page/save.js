// The PNG that `render` would make. A second player draws it, so the first plays on.

import { byId, hush, make, say } from "./dom.js";
import { Engine } from "./engine.js";

/** One at a time, for a phone's sake. */
let lastSave = Promise.resolve();

/**
 * @param {string} address
 * @param {string} name
 */
export function savePicture(address, name) {
  lastSave = lastSave.then(async () => {
    say("drawing the PNG…");
    const engine = new Engine();
    const { png, failure, complaint } = await engine.ask([{ do: "print", address }]);
    engine.stop();
    if (!png) {
      say(`the PNG was not saved: ${failure ?? complaint?.text}; flowfield itself can open this link`, "error");
      return;
    }
    const href = URL.createObjectURL(png);
    make("a", { href, download: name }).click();
    hush();
    if (parent === window) {
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
      say(`saved ${name}`);
      return;
    }
    // A sandbox may forbid downloads, and a frame is never told.
    say("If no download has begun, this site forbids them. Right-click or hold the picture to keep it.", "lasting");
    byId("said").append(make("img", { src: href, alt: name }));
  });
}
