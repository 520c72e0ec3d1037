// A page's speed against p5.js, in one browser. The sides take turns, and the median of the rounds is printed.
// `node benches/web/main.js [ROUNDS]` uses the `flowfield` on the PATH.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { launch } from "../../tests/web/chromium.js";

const ROUNDS = Number(process.argv[2] ?? 5);
const folder = mkdtempSync(join(tmpdir(), "flowfield-"));
const browser = await launch();

/** @param {string[]} flags */
function publish(...flags) {
  const path = join(folder, `page${flags.join("")}.html`);
  execFileSync("flowfield", ["render", "--quiet", "--seed", "1", ...flags, "-o", path], { stdio: "inherit" });
  return pathToFileURL(path).href;
}

/** Counts the pictures that a page puts on its canvas, and notes when the first came and how wide the last is. */
function countPictures() {
  const tally = Object.assign(window, { pictures: 0, first: 0, drawn: 0 });
  const { transferFromImageBitmap } = ImageBitmapRenderingContext.prototype;
  ImageBitmapRenderingContext.prototype.transferFromImageBitmap = function (/** @type {ImageBitmap} */ bitmap) {
    tally.drawn = bitmap.width;
    transferFromImageBitmap.call(this, bitmap);
    tally.pictures++;
    tally.first ||= performance.now();
  };
}

/** After a warm-up: the pictures and the steps a second over three seconds or more, and the first picture's time. */
async function watch() {
  const tally = /** @type {{ pictures: number, first: number, drawn: number, flowfield?: { step: number } }} */ (
    /** @type {unknown} */ (window)
  );
  /** @param {number} time */
  const atNextPicture = async (time) => {
    await new Promise((done) => setTimeout(done, time));
    for (const before = tally.pictures; tally.pictures === before;) await new Promise((done) => setTimeout(done));
    return [performance.now() / 1000, tally.pictures, tally.flowfield?.step ?? tally.pictures];
  };
  await atNextPicture(0);
  // A page takes some seconds to find the resolution that it can keep time at.
  const [start, end] = [await atNextPicture(7000), await atNextPicture(3000)];
  const [pictures, steps] = [1, 2].map((what) => (end[what] - start[what]) / (end[0] - start[0]));
  return { pictures, steps, first: tally.first, drawn: tally.drawn };
}

/**
 * @param {number} width
 * @param {number} height
 * @param {string[]} urls
 */
async function compare(width, height, ...urls) {
  /** @type {Awaited<ReturnType<typeof watch>>[][]} */
  const sides = urls.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [side, url] of urls.entries()) {
      // p5.js would fetch its translations.
      const page = await browser.newPage({ viewport: { width, height }, offline: true });
      page.on("pageerror", (error) => {
        throw error;
      });
      await page.addInitScript(countPictures);
      await page.goto(url);
      sides[side].push(await page.evaluate(watch));
      await page.close();
    }
  }
  return sides.map((rounds) => {
    const median = (/** @type {"pictures" | "steps" | "first" | "drawn"} */ what) =>
      rounds.map((round) => round[what]).sort((a, b) => a - b)[ROUNDS >> 1];
    return { pictures: median("pictures"), steps: median("steps"), first: median("first"), drawn: median("drawn") };
  });
}

/** @param {number} particles */
function textbook(particles) {
  return ["", "&tuned"].map((way) => new URL(`textbook.html?particles=${particles}${way}`, import.meta.url).href);
}

const usual = publish();
const many = (/** @type {string} */ canvas) => publish("--set", "particles=100000", "--canvas", canvas);
console.log(`Chromium ${browser.version()}; the default page has ${statSync(new URL(usual)).size} bytes`);
console.log(
  "| work | p5.js, frames a second | p5.js, tuned | ours | ratio | to tuned | our steps a second | our first picture, ms | our width |",
);
console.log("|---|--:|--:|--:|--:|--:|--:|--:|--:|");
for (const { particles, url, width, height } of [
  { particles: 1200, url: usual, width: 800, height: 600 },
  { particles: 1200, url: usual, width: 1440, height: 1080 },
  { particles: 1200, url: usual, width: 2880, height: 1800 },
  { particles: 100_000, url: many("800x600"), width: 800, height: 600 },
  { particles: 100_000, url: many("1920x1080"), width: 1920, height: 1080 },
]) {
  const [plain, tuned, ours] = await compare(width, height, ...textbook(particles), url);
  const ratios = [plain, tuned].map((peer) => ours.pictures / peer.pictures);
  const cells = [plain.pictures, tuned.pictures, ours.pictures, ...ratios, ours.steps].map((cell) =>
    cell.toPrecision(3),
  );
  const row = [`${particles} particles at ${width} × ${height}`, ...cells, Math.round(ours.first), ours.drawn];
  console.log(`| ${row.join(" | ")} |`);
}
await browser.close();
rmSync(folder, { recursive: true });
