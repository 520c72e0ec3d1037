// What a finger, a slip and a strict host must not break.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, addressHas, known, open, playOn, ready, seedIs, settled, sh, visit, write } from "./support.js";

sh("flowfield render --seed 7 -o page.html");

test("a tap plays a paused picture together with its song", async (t) => {
  sh("ffmpeg -v error -f lavfi -i 'sine=80:d=60' -ar 8000 song.flac");
  sh("flowfield render --seed 7 --sound song.flac --drive 'width=1+6*bass' -o song.html");
  const page = await open(t, "song.html#step=20", PHONE);
  await page.touchscreen.tap(200, 400);
  await playOn(page, 5);
  await page.waitForFunction(() => !document.querySelector("audio").paused);
  await page.tap("#play");
  await page.waitForFunction(() => document.querySelector("audio").paused);
});

test("a button, and the browser's Back, lead to the seed before a tap", async (t) => {
  const page = await open(t, "page.html#seed=7&step=5", PHONE);
  for (const back of [() => page.tap("#back"), () => page.goBack()]) {
    await page.touchscreen.tap(200, 400);
    await seedIs(page, 7, false);
    await addressHas(page, `#seed=${await known(page, "seed")}&`);
    await back();
    await seedIs(page, 7);
    await addressHas(page, "#seed=7&");
  }
});

test("a finger that scrolls the panel moves no slider, and one that slides does", async (t) => {
  const page = await open(t, "page.html#step=1", PHONE);
  await page.tap("#adjust");
  const device = await page.context().newCDPSession(page);
  const slider = page.locator("#set-turns");
  const drag = async (across, down) => {
    await slider.scrollIntoViewIfNeeded();
    const box = await slider.boundingBox();
    for (let part = 0; part <= 10; part++) {
      const [x, y] = [box.x + box.width * 0.7 + part * across, box.y + box.height / 2 + part * down];
      await device.send("Input.dispatchTouchEvent", {
        type: part ? "touchMove" : "touchStart",
        touchPoints: [{ x, y }],
      });
    }
    await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  const before = await slider.inputValue();
  await drag(3, 0);
  await addressHas(page, "turns=");
  await page.tap("#reset");
  await page.waitForFunction((before) => document.getElementById("set-turns").value === before, before);
  await drag(0, -12);
  await page.waitForFunction(() => document.getElementById("panel").scrollTop > 0);
  assert.equal(await slider.inputValue(), before);
});

test("a formula's error goes when it is mended, however quickly", async (t) => {
  const page = await open(t, "page.html#step=1");
  await page.click("#adjust");
  await page.evaluate(() => {
    const box = document.getElementById("set-formula");
    for (box.value of ["[-v,", "[-v, u]"]) box.dispatchEvent(new Event("input"));
  });
  await addressHas(page, "formula=");
  assert.equal((await page.locator(".problem").allTextContents()).join(""), "");
});

test("after a mistyped seed, the address opens what is shown", async (t) => {
  const page = await open(t, "page.html?seed=1o&from=a");
  await page.keyboard.press("Space");
  assert.match(await settled(page), /page.html\?from=a#seed=7&step=\d+$/);
});

test("a frame that may not download does not say that it has saved", async (t) => {
  write("host.html", `<iframe sandbox=allow-scripts width=600 height=500 src="page.html#step=1"></iframe>`);
  // The browser's own complaint about the download is expected here.
  const page = await visit(t, "host.html", {}, /sandbox/);
  const frame = page.frames()[1];
  await ready(frame);
  await frame.click("#save");
  await frame.waitForFunction(() => document.querySelector("#said img")?.naturalWidth === 800);
  assert.doesNotMatch(await frame.textContent("#said"), /saved/);
});
