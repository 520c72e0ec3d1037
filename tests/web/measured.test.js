// A page reads the measured field that it carries as `render` reads the file.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, rendered, saved, sh, write } from "./support.js";

test("scattered winds with a hole are the same in a page", async (t) => {
  const row = (_, i) => {
    const [lon, lat] = [170 + ((i * 7.31) % 23), 40 + ((i * i * 0.377) % 17)];
    const cells = [lon, lat, Math.hypot(lon - 180, lat - 48) < 3 ? NaN : lat - 48, 180 - lon];
    return cells.map((cell) => cell.toFixed(2).replace(".", ",")).join(";");
  };
  write("wind.csv", ["Lon;Lat;U;V", ...Array.from({ length: 300 }, row)].join("\r\n"));
  const piece = "lic --canvas 200x150 --set data=wind.csv";
  sh(`flowfield render ${piece} -o wind.html`);
  const page = await open(t, "wind.html#seed=9&step=120");
  assert.equal(await saved(page), rendered(`${piece} --seed 9 --frame 120`));
});
