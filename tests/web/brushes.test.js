// A page draws each brush, depth of field and a shutter to the bits that `render` gives.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, rendered, saved, sh, write } from "./support.js";

test("the five brushes, a wash, a camera and a shutter are the same in a page", async (t) => {
  const layers = ["pencil", "charcoal", "dry", "marker", "watercolor"].map(
    (brush, seed) => `{ name = "${brush}", sketch = "ribbons", seed = ${seed}, params = { brush = "${brush}" } }`,
  );
  write(
    "brushed.toml",
    `canvas = [300, 200]
    output = { shutter = 180, samples = 3 }
    layers = [
      ${layers.join(",")},
      { name = "words", sketch = "ribbons", params = { brush = "watercolor", words = "wet ink" } },
      { sketch = "tendrils", opacity = 0.5 },
    ]`,
  );
  sh("flowfield render brushed.toml -o brushed.html");
  const page = await open(t, "brushed.html#seed=9&step=40&pencil.tooth=1");
  assert.equal(await saved(page), rendered("brushed.toml --seed 9 --frame 40 --set pencil.tooth=1"));
});
