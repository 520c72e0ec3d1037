// The piece's sound. The picture follows envelopes in the piece, so this is only for the ears.

import { byId, say } from "./dom.js";
import { bundle } from "./engine.js";

/** The seconds by which it may be out before it is moved to where the picture is. */
const SLIP = 0.15;

export class Sound {
  /** @type {HTMLAudioElement | undefined} */
  #audio;
  #isOn = false;
  /** When it was last moved. It takes a moment to get going again. */
  #moved = -Infinity;

  /** Whether there is one that has never been started. A browser plays nothing before a tap. */
  get awaitsTap() {
    return bundle.page.sound !== null && !this.#audio;
  }

  /** Whether it can be heard now. */
  get isPlaying() {
    return this.#audio?.paused === false;
  }

  /** Turns it on or off, and says whether it is now on. */
  toggle() {
    if (bundle.page.sound === null) return false;
    if (!this.#audio) {
      const text = atob(bundle.files[bundle.page.sound]);
      const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
      const type = bundle.page.sound.endsWith(".wav") ? "audio/wav" : "audio/mp4";
      this.#audio = new Audio(URL.createObjectURL(new Blob([bytes], { type })));
      this.#audio.onerror = () => say(`this browser cannot play ${bundle.page.sound}`, "error");
      document.body.append(this.#audio);
    }
    this.#isOn = !this.#isOn;
    byId("sound").ariaPressed = `${this.#isOn}`;
    // Safari allows it later only if it has once been started by the tap itself.
    if (this.#isOn) this.#start(this.#audio);
    return this.#isOn;
  }

  /** @param {number | null} seconds Where the picture is in it, unless the picture stands still. */
  follow(seconds) {
    const audio = this.#audio;
    if (!audio) return;
    if (!this.#isOn || seconds === null || seconds >= audio.duration) {
      audio.pause();
      return;
    }
    const slip = Math.abs(audio.currentTime - seconds);
    if (slip > (audio.paused || performance.now() - this.#moved > 1000 ? SLIP : 1)) {
      audio.currentTime = seconds;
      this.#moved = performance.now();
    }
    if (audio.paused && !audio.error) this.#start(audio);
  }

  /** @param {HTMLAudioElement} audio */
  #start(audio) {
    // A pause may come before it has begun, and a file that cannot be played is told of above.
    audio.play().catch(() => {});
  }
}
