// A page runs a simulation to the bits that `render` gives, and a link can recolour it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { open, rendered, saved, sh, write } from "./support.js";

test("fluid, slime and growth are the same in a page", async (t) => {
  write(
    "simulated.toml",
    `canvas = [200, 150]
    layers = [{ sketch = "fluid" }, { sketch = "slime", opacity = 0.5 }, { sketch = "growth" }]
    guides = [{ kind = "vortex", at = [60, 50], reach = 40 }]`,
  );
  sh("flowfield render simulated.toml -o simulated.html");
  const page = await open(t, "simulated.html#seed=9&step=40&fluid.palette=ember");
  assert.equal(await saved(page), rendered("simulated.toml --seed 9 --frame 40 --set fluid.palette=ember"));
});
