// The share of the screen's resolution at which a piece plays. The player sharpens it when paused.

import { byId } from "./dom.js";

/** In milliseconds: a picture that takes longer misses frames, and one that takes the aim leaves room. */
const SLOW = 17;
const AIM = 11;
/** It judges by this many pictures, or by as many as come in this many milliseconds. */
const PICTURES = 24;
const TIME = 1200;
/** Doubled pixels stay crisp. Without a GPU, smoothing them would cost a browser half its frames. */
const HALF = 0.5;
/** Each change replays the trails, so there are only a few until the visitor changes the piece. */
const CHANGES = 4;

export class Resolution {
  /** @type {number[]} */
  #times = [];
  /** @type {{ share: number, time: number } | undefined} How things stood before it was last lowered. */
  #before;
  #changes = 0;

  /** The pictures to come may take quite another time. */
  reconsider() {
    [this.#times, this.#before, this.#changes] = [[], undefined, 0];
  }

  /**
   * Returns the share to ask for, if that has changed.
   * @param {number} time The milliseconds that a picture took.
   * @param {number} share That of its resolution.
   */
  hear(time, share) {
    if (this.#changes >= CHANGES) return;
    const times = this.#times;
    times.push(time);
    if (times.length < 3 || (times.length < PICTURES && times.reduce((a, b) => a + b) < TIME)) return;
    const [usual, before] = [times.splice(0).sort((a, b) => a - b), this.#before];
    const median = usual[usual.length >> 1];
    this.#before = undefined;
    if (before && before.share > share && median > 0.85 * before.time) {
      // Its time does not go into the pixels.
      this.#changes = CHANGES;
      return before.share;
    }
    const hasRoom = share < 1 && median < AIM / 2 && this.#changes === 0;
    if (median <= SLOW && !hasRoom) return;
    if (!hasRoom) this.#before = { share, time: median };
    this.#changes++;
    const wanted = Math.min(share * Math.sqrt(AIM / median), 1);
    return share !== HALF && Math.abs(wanted - HALF) < 0.13 ? HALF : wanted;
  }
}

/** @param {Status} status */
export function showResolution({ resolution }) {
  const [label, text] = [byId("resolution"), `${Math.round(100 * resolution)}% resolution while playing`];
  label.hidden = resolution === 1;
  byId("picture").classList.toggle("doubled", resolution === HALF);
  if (label.textContent !== text) label.textContent = text;
}
