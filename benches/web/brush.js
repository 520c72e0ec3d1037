// Times p5.brush, for comparison only, on marks that `benches/speed/brushes.rs` has written to a file.
// `node benches/web/brush.js FILE.json [PICTURE.png]` prints the median seconds of a picture.
//
// It gets its best case: the build without p5.js, one colour, and brushes that are scaled as a whole, so that
// their stamps are further apart. Headless Chromium runs its WebGL on the processor, through SwiftShader.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { launch } from "../../tests/web/chromium.js";

/**
 * @typedef {object} Work
 * @property {[number, number]} size
 * @property {string} brush One of p5.brush's own, or `wash` to fill the lines with watercolour.
 * @property {number} scale
 * @property {[number, number][][]} lines
 */

/** @param {Work} work */
function time({ size: [width, height], brush: name, scale, lines }) {
  const { brush } = /** @type {{ brush: Record<string, (...values: unknown[]) => void> }} */ (
    /** @type {unknown} */ (window)
  );
  brush.createCanvas(width, height, { pixelDensity: 1 });
  brush.scaleBrushes(scale);
  const context = /** @type {WebGL2RenderingContext} */ (document.querySelector("canvas")?.getContext("webgl2"));
  const draw = () => {
    const start = performance.now();
    brush.clear("#f4efe2");
    brush.push();
    brush.translate(-width / 2, -height / 2);
    if (name === "wash") {
      brush.noStroke();
      brush.fill("#2a6fb0", 120);
    } else {
      brush.set(name, "#2a6fb0", 1);
    }
    for (const line of lines) {
      if (name === "wash") brush.polygon(line);
      else brush.spline(line, 0);
    }
    brush.pop();
    brush.render();
    // Reading a pixel waits until all is drawn.
    context.readPixels(0, 0, 1, 1, context.RGBA, context.UNSIGNED_BYTE, new Uint8Array(4));
    return (performance.now() - start) / 1000;
  };
  // The first picture compiles the shaders.
  draw();
  return [draw(), draw(), draw()].sort((a, b) => a - b)[1];
}

/** @type {Work} */
const work = JSON.parse(readFileSync(process.argv[2], "utf8"));
const browser = await launch();
const page = await browser.newPage({ viewport: { width: work.size[0], height: work.size[1] }, offline: true });
await page.setContent("<body style='margin: 0'>");
await page.addScriptTag({ path: fileURLToPath(new URL("../../node_modules/p5.brush/dist/brush.js", import.meta.url)) });
console.log(await page.evaluate(time, work));
if (process.argv[3]) await page.screenshot({ path: process.argv[3] });
await browser.close();
