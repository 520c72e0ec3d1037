// Keeping the browser's address at what is shown.

/** Milliseconds between two changes. Safari allows a hundred in half a minute. */
const SOON = 350;
/** The same while only the step changes, since each may be a line in the browser's history. */
const NOW_AND_THEN = 2000;

export class Address {
  #written = -Infinity;
  #hasChanged = false;
  /** A wrong address is left to be mended, until the visitor goes on without it. */
  #isHeld = false;

  /** What follows the page's name. */
  static current() {
    return location.search + location.hash;
  }

  /** Whether this tab was playing when it wrote its address. A copy of the link does not say. */
  static wasPlaying() {
    return history.state?.playing === true;
  }

  hold() {
    this.#isHeld = true;
    this.#hasChanged = false;
  }

  release() {
    this.#isHeld = false;
  }

  change() {
    this.#isHeld = false;
    this.#hasChanged = true;
  }

  /**
   * The milliseconds until it should be written again.
   * @param {boolean} playing
   */
  wait(playing) {
    const gap = this.#hasChanged ? SOON : playing && !this.#isHeld ? NOW_AND_THEN : Infinity;
    return gap === Infinity ? gap : this.#written + gap - performance.now();
  }

  /** Hears that the player has been asked for it. */
  ask() {
    this.#written = performance.now();
    this.#hasChanged = false;
  }

  /**
   * @param {string} fragment
   * @param {boolean} playing
   */
  write(fragment, playing) {
    if (this.#isHeld) return;
    try {
      history.replaceState({ playing }, "", new URL(fragment, location.href));
    } catch {
      // A frame may have no address of its own to change.
    }
  }
}
