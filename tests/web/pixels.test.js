// A page draws what `render` does, and holds all that it needs.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { homedir } from "node:os";
import { test } from "node:test";
import { desk, known, open, project, read, rendered, saved, settled, sh, shown, write } from "./support.js";

const MOMENT = "--seed 9 --frame 120";

function assertNoPaths(page) {
  const player = sh(
    `sed -n 's/.*id="player"[^>]*>\\([^<]*\\).*/\\1/p' ${page} | base64 -d | gunzip | grep -aoE '[ -~]*\\.rs'`,
  );
  assert.match(player, /src\/player\/mod\.rs/);
  for (const path of [desk, project, `${homedir()}/.`, process.env.FLOWFIELD_CACHE, "registry/src"]) {
    assert.ok(!player.includes(path) && !read(page).includes(path), path);
  }
}

for (const sketch of sh("flowfield list").match(/^\S+/gm)) {
  test(`${sketch} saves the pixels and the piece that render does`, async (t) => {
    sh(`flowfield render ${sketch} -o ${sketch}.html`);
    const page = await open(t, `${sketch}.html#seed=9&step=120`);
    assert.equal(await saved(page), rendered(`${sketch} ${MOMENT}`));
    assert.equal(sh("flowfield info saved.png"), sh("flowfield info rendered.png"));
    const width = await page.evaluate(() => document.getElementById("picture").width);
    assert.equal(await shown(page), rendered(`${sketch} ${MOMENT} --size ${width}`));
  });
}

test("the default page is small, is the same each time, and names no folder", () => {
  sh(
    "flowfield render --seed 1 -o a.html; mkdir again; flowfield render a.html -o again/a.html; cmp a.html again/a.html",
  );
  assert.ok(statSync(`${desk}/a.html`).size < 2e6);
  assertNoPaths("a.html");
});

test("a print's settings, layers and finish reach the saved PNG", async (t) => {
  const print = "--paper A5 --margin 9mm --depth 16 --set accents=9 --set finish.bloom=0.4 --set finish.grain=0.2";
  sh(`flowfield render ${print} -o print.html`);
  assert.equal(await saved(await open(t, "print.html#seed=9&step=120")), rendered(`${print} ${MOMENT}`));
  sh("cmp saved.png rendered.png");
});

test("a piece with layers is the same in its page, whose links and panel name them", async (t) => {
  const [piece, words] = [`'${project}/tests/data/layers.toml'`, "</script><b>&"];
  sh(`flowfield render ${piece} --set 'title.text=${words}' -o layers.html`);
  const page = await open(t, "layers.html#step=70&lines.layer.at=90,60&land=1.5");
  const wanted = rendered(`${piece} --set 'title.text=${words}' --set lines.layer.at=90,60 --set land=1.5 --frame 70`);
  assert.equal(await saved(page), wanted);
  assert.equal(rendered(`'layers.html${new URL(await settled(page)).hash}'`), wanted);
  assert.equal(await page.locator('[id="set-title.text"]').inputValue(), words);
  assert.equal(await page.locator('[id="set-lines.layer.at"]').inputValue(), "90,60");
});

test("a page cross-fades and goes to black as render does", async (t) => {
  const piece = `'${project}/tests/compatibility/performance.png'`;
  sh(`flowfield render ${piece} -o set.html`);
  assert.equal(await saved(await open(t, "set.html#step=150")), rendered(piece));
});

test("a page holds its files, whichever the seed draws, and is a source without them", async (t) => {
  sh(
    `mkdir -p art/one art/two; cp '${project}/tests/masks/gray.png' art/one/m.png; cp '${project}/sketches/presets/files/gale.svg' art/two/m.png`,
  );
  write(
    "art/piece.toml",
    `sketch = "flowfield"\n[vary]\nmask = ["one/m.png", "two/m.png"]\nwidth = { from = 1, to = 3 }`,
  );
  const [one, two] = [1, 4].map((seed) =>
    sh(`flowfield render art/piece.toml --seed ${seed} -o a.toml; grep -m1 ^mask a.toml`),
  );
  assert.notEqual(one, two);
  const wanted = [1, 4].map((seed) => rendered(`art/piece.toml --seed ${seed} --frame 30`));
  sh("flowfield render art/piece.toml -o files.html; rm -r art");
  assertNoPaths("files.html");
  for (const [index, seed] of [1, 4].entries()) {
    const page = await open(t, `files.html#seed=${seed}&step=30`);
    assert.equal(await saved(page), wanted[index]);
    assert.equal(typeof (await known(page, "traits")).width, "number");
    assert.equal(rendered(`'files.html#seed=${seed}&step=30'`), wanted[index]);
    sh("mv rendered.png kept.png");
    assert.equal(rendered("kept.png"), wanted[index]);
  }
});

test("a sketch's file and a crate each make a page", async (t) => {
  sh("flowfield new wind.rs; flowfield new gust");
  for (const code of ["wind.rs", "./gust"]) {
    sh(`flowfield render ${code} -o own.html`);
    assertNoPaths("own.html");
    const wanted = rendered(`${code} ${MOMENT}`);
    assert.equal(await saved(await open(t, "own.html#seed=9&step=120")), wanted);
    assert.equal(rendered(`saved.png --code ${code}`), wanted);
    assert.equal(rendered(`'own.html#seed=9&step=120' --code ${code}`), wanted);
    assert.match(sh("flowfield render own.html -o a.png", 1), /never runs code/);
  }
});

test("a piece too heavy for its screen plays coarsely and says so, but pauses and saves whole", async (t) => {
  const heavy = "--seed 9 --set finish.blur=2.5 --set fade=0.3 --set lifetime=20";
  sh(`flowfield render ${heavy} -o heavy.html`);
  const page = await open(t, "heavy.html", { viewport: { width: 2400, height: 1800 } });
  const widthIs = (isWhole) =>
    page.waitForFunction((isWhole) => (document.getElementById("picture").width === 2400) === isWhole, isWhole);
  await widthIs(false);
  assert.match(await page.locator("#resolution:visible").textContent(), /^\d\d% resolution/);
  for (let pause = 0; pause < 2; pause++) {
    await page.keyboard.press(" ");
    await widthIs(true);
    const moment = `${heavy} --frame ${(await settled(page)).split("step=")[1]}`;
    assert.equal(await shown(page), rendered(`${moment} --size 2400`));
    assert.equal(await saved(page), rendered(moment));
    assert.ok(await page.locator("#resolution").isHidden());
    await page.keyboard.press(" ");
    await widthIs(false);
  }
});
