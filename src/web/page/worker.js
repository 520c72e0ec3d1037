// The worker that runs the player. It answers each errand once, and does nothing in between.

/**
 * @typedef {object} Player The functions of `../player/exports.rs`, and the sketch's own `main`.
 * @property {WebAssembly.Memory} memory
 * @property {(count: number, values: number) => number} main
 * @property {(length: number) => number} flowfield_room
 * @property {() => void} flowfield_handle
 * @property {() => number} flowfield_work
 * @property {() => number} flowfield_report
 * @property {() => number} flowfield_panic
 */

/** The milliseconds after which a replay stops to hear of any changes. */
const SPELL = 50;

/** @type {Player | undefined} */
let running;

/** @param {string} packed */
async function start(packed) {
  const text = atob(packed);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { instance } = await WebAssembly.instantiate(await new Response(stream).arrayBuffer());
  running = /** @type {Player} */ (/** @type {unknown} */ (instance.exports));
  running.main(0, 0);
}

/**
 * @param {Player} player
 * @param {number} place
 */
function textAt(player, place) {
  const bytes = new Uint8Array(player.memory.buffer, place);
  return new TextDecoder().decode(bytes.subarray(0, bytes.indexOf(0)));
}

/**
 * @param {Player} player
 * @param {Order[]} orders
 */
async function carryOut(player, orders) {
  const text = new TextEncoder().encode(JSON.stringify(orders));
  const place = player.flowfield_room(text.length);
  new Uint8Array(player.memory.buffer).set(text, place);
  player.flowfield_handle();
  const began = performance.now();
  let left = player.flowfield_work();
  // The last few steps are not worth a report of their own.
  while (left > 0 && (left < 3 || performance.now() < began + SPELL)) left = player.flowfield_work();
  const spent = performance.now() - began;
  /** @type {Answer} */
  const answer = JSON.parse(textAt(player, player.flowfield_report()));
  if (answer.bytes) {
    const bytes = new Uint8ClampedArray(player.memory.buffer, ...answer.bytes);
    if (answer.picture) {
      // The pixels are opaque.
      answer.bitmap = await createImageBitmap(new ImageData(bytes, ...answer.picture), { premultiplyAlpha: "none" });
    } else {
      answer.png = new Blob([bytes], { type: "image/png" });
    }
  }
  return { ...answer, spent };
}

/** @param {unknown} error */
function explain(error) {
  if (!running) {
    return `this browser cannot start the player, which needs WebAssembly with SIMD (${error})`;
  }
  const panic = textAt(running, running.flowfield_panic());
  return panic ? `the sketch failed: ${panic}` : "the sketch needs more memory than a page may have";
}

onmessage = async (/** @type {MessageEvent<Errand>} */ { data }) => {
  try {
    if (data.player) await start(data.player);
    const answer = await carryOut(/** @type {Player} */ (running), data.orders);
    postMessage(answer, answer.bitmap ? [answer.bitmap] : []);
  } catch (error) {
    postMessage({ failure: explain(error) });
  }
};
