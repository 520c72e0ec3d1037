// When steps are due, and whether anybody is looking.

/** In milliseconds. */
const STEP = 1000 / 60;

export class Pace {
  #next = -Infinity;

  /**
   * Takes the steps that are due, but no more than `most`. A sketch that is slower than that slows down.
   * @param {number} now
   * @param {number} most
   */
  take(now, most) {
    const due = Math.floor((now - this.#next) / STEP) + 1;
    // Half a step from the screen's frames, a little jitter in those makes no difference.
    this.#next = due > most ? now + STEP / 2 : this.#next + Math.max(due, 0) * STEP;
    return due === Infinity ? 1 : Math.min(Math.max(due, 0), most);
  }

  /** The time until the next call is not made up for. */
  rest() {
    this.#next = -Infinity;
  }
}

/** @param {(isSeen: boolean) => void} changed */
export function watchSight(changed) {
  let isInView = true;
  const tell = () => changed(isInView && !document.hidden);
  document.addEventListener("visibilitychange", tell);
  // A frame in another page may be scrolled out of view.
  new IntersectionObserver((entries) => {
    isInView = entries[entries.length - 1].isIntersecting;
    tell();
  }).observe(document.body);
  tell();
}
