// When steps are due, and whether anybody is looking.

/** In milliseconds. */
const STEP = 1000 / 60;

/** How many steps one picture may make up for; and how many while a sound must be kept up with. */
const CATCH_UP = 3;
export const CATCH_UP_WITH_SOUND = 15;

export class Pace {
  #next = -Infinity;
  /** The steps that were last taken, until it has heard how long they took. */
  #taken = 0;
  #stepsAreSlow = false;

  /**
   * Takes the steps that are due, within reason. A sketch that is slower than that slows down.
   * @param {number} now
   * @param {boolean} hasSound
   */
  take(now, hasSound) {
    // Slow steps cannot keep time anyway, and more of them to a picture would only make it jerk.
    const most = hasSound ? CATCH_UP_WITH_SOUND : this.#stepsAreSlow ? 1 : CATCH_UP;
    const due = Math.max(Math.floor((now - this.#next) / STEP) + 1, 0);
    // Half a step from the screen's frames, a little jitter in those makes no difference.
    this.#next = due > most ? now + STEP / 2 : this.#next + due * STEP;
    return (this.#taken = due === Infinity ? 1 : Math.min(due, most));
  }

  /** @param {number} spent The milliseconds that the player's last work took. */
  hear(spent) {
    if (this.#taken) this.#stepsAreSlow = spent / this.#taken > STEP / 4;
    this.#taken = 0;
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
