// Wrong addresses, hostile text and sketches that fail.

import assert from "node:assert/strict";
import { test } from "node:test";
import { known, open, read, ready, rendered, saved, sh, shown, visit, write } from "./support.js";

const said = (page) => page.locator("#message.error:visible #said").textContent();

test("a wrong address gives a message and the piece's own values, and stays to be mended", async (t) => {
  sh("flowfield render --seed 7 --frame 20 -o page.html");
  const own = rendered("page.html");
  for (const [address, message] of [
    ["seed=9&scael=1", /did you mean "scale"/],
    ["scale=9", /scale: .*0\.05/],
    ["seed=nine", /seed: /],
    ["mask=a.png", /cannot name a file/],
    ["palette=a.gpl", /palette: /],
    ["formula=1%2B", /formula: /],
    ["take=AAAA", /copy the whole link/],
    ["particles=10000000", /too much for a phone/],
    ["lifetime=0&step=5000000", /too many for a page/],
    ["field=%3Cimg%20src=x%20onerror=alert(1)%3E", /<img src=x/],
  ]) {
    const page = await open(t, `page.html#${address}`, { reducedMotion: "reduce" });
    assert.match(await said(page), message);
    assert.equal(await shown(page), own, address);
    assert.ok(page.url().endsWith(address));
    await page.close();
  }
});

test("a mistake in the panel is told at its row, and changes nothing", async (t) => {
  const page = await open(t, "page.html#step=20");
  await page.click("#adjust");
  await page.fill("#set-formula", "sin(");
  await page.getByLabel("particles as a number").fill("9000000");
  await page.keyboard.press("Enter");
  await page.getByText("too much for a phone").waitFor();
  assert.equal(await page.locator(".problem:not(:empty)").count(), 2);
  assert.match(await page.textContent(".row:has(#set-particles) .problem"), /too much for a phone/);
  assert.match(await page.textContent(".row:has(#set-formula) .problem"), /column/);
  assert.equal(await saved(page, () => page.click("#save")), rendered("page.html"));
});

test("text stays text, from a piece, a file's name and an address", async (t) => {
  const text = `</script><!--<script>"'{{script}}&é`;
  write("words.toml", `sketch = "lettering"\n[params]\ntext = ${JSON.stringify(text)}`);
  sh(`flowfield render words.toml -o '<b>"&amp;.html'`);
  const name = encodeURIComponent('<b>"&amp;.html');
  const page = await open(t, `${name}#step=5`);
  assert.deepEqual([await page.title(), await page.inputValue("#set-text")], ['<b>"&amp;', text]);
  assert.equal(await saved(page), rendered("words.toml --frame 5"));
  const other = await open(t, `${name}#text=${encodeURIComponent(text + text)}&step=5`);
  assert.equal(await other.inputValue("#set-text"), text + text);
  assert.equal(sh(`flowfield info '<b>"&amp;.html'`), sh("flowfield info words.toml"));
});

test("a panic or a want of memory gives a message, and the piece's own values if they work", async (t) => {
  sh("flowfield new frail.rs");
  const faults = `assert!(p.fade < 0.9, "too <faint>");
    std::hint::black_box(vec![1u8; if p.fade == 0.5 { 1500 << 20 } else { 0 }]);
    canvas.fade(p.fade);`;
  write("frail.rs", read("frail.rs").replace("canvas.fade(p.fade);", faults));
  sh("flowfield render frail.rs --seed 7 -o frail.html; flowfield render frail.rs --set fade=1 -o broken.html");
  for (const [fade, message] of [
    [1, /too <faint> \(at frail\.rs:\d+/],
    [0.5, /more memory/],
  ]) {
    const page = await open(t, `frail.html#seed=9&fade=${fade}`);
    assert.match(await said(page), message);
    assert.equal(await known(page, "seed"), 7);
  }
  const page = await visit(t, "broken.html");
  await page.waitForSelector("html[data-flowfield=failed]");
  assert.match(await said(page), /too <faint>/);
  await page.evaluate(() => (location.hash = "fade=0.1"));
  await ready(page);
});

test("a page that was edited, cut short or never ours is opened or named for what it is", () => {
  const piece = sh("flowfield info page.html");
  write(
    "saved.HTM",
    "\ufeff" +
      read("page.html")
        .replaceAll("\n", "\r\n")
        .replace(/id="bundle" type="[^"]*"/, "id=bundle"),
  );
  assert.equal(sh("flowfield info saved.HTM"), piece);
  write("cut.html", read("page.html").split('"piece":')[0]);
  assert.match(sh("flowfield info cut.html", 1), /damaged or cut short/);
  write("other.html", "<p>Not found");
  assert.match(sh("flowfield info other.html", 1), /no piece inside/);
  assert.match(sh("flowfield info 'page.html#mask=a.png'", 2), /cannot name a file/);
  assert.match(
    sh("flowfield info 'https://example.org/gone.html#seed=1'", 1),
    /save the page in this folder as gone.html/,
  );
  assert.match(sh("flowfield render --seeds 0..2 -o '{seed}.html'", 2), /one page has every seed/);
  assert.match(sh("flowfield render --no-panel -o a.png", 2), /only for a page/);
});

test("without the target, the message has the command that installs it", () => {
  sh("mkdir -p bare/bin; printf '#!/bin/sh\\necho bare\\n' > bare/bin/rustc; chmod +x bare/bin/rustc");
  assert.match(
    sh("FLOWFIELD_WEB_TOOLCHAIN=bare flowfield render -o a.html", 1),
    /`rustup target add wasm32-unknown-unknown`/,
  );
});
