// A page steers its flow as `render` does, and a link can move a guide.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, rendered, saved, sh, write } from "./support.js";

test("a sweep round a title is the same in a page", async (t) => {
  write(
    "guided.toml",
    `canvas = [200, 150]
    layers = [{ sketch = "streamlines" }, { sketch = "text", params = { text = "Ab", size = 40 } }]
    guides = [{ kind = "curve", points = [[0, 140], [200, 10]] }, { kind = "obstacle", layer = "text" }]`,
  );
  sh("flowfield render guided.toml -o guided.html");
  const points = "0,10; 50%,90; 200,10";
  const page = await open(t, `guided.html#seed=9&step=2&curve.points=${encodeURIComponent(points)}`);
  assert.equal(await saved(page), rendered(`guided.toml --seed 9 --frame 2 --set 'curve.points=${points}'`));
});
