// The panel: the seed, its traits, and a row for each parameter.

import { CONTROLS } from "./controls.js";
import { byId, make } from "./dom.js";

export class Panel {
  /** @type {Map<string, { show: (value: string) => void, problem: HTMLElement, value?: string }>} */
  #rows = new Map();
  #caption = "";

  /**
   * @param {Outline} outline
   * @param {(order: Order) => void} order
   */
  constructor(outline, order) {
    /** @type {Map<string | undefined, HTMLElement>} */
    const groups = new Map([[undefined, make("div", {})]]);
    for (const param of outline.params) {
      const { name, group, doc } = param;
      if (group && !groups.has(group)) {
        groups.set(
          group,
          make("details", { open: groups.size === 1 && group !== "finish" }, make("summary", {}, group)),
        );
      }
      const problem = make("p", { className: "problem", role: "alert" });
      const send = (/** @type {string} */ value) => order({ do: "set", name, value });
      const { parts, show } = CONTROLS[param.kind](param, send, outline);
      parts[0].id = `set-${name}`;
      const label = make("label", { htmlFor: parts[0].id }, name.replace(/^[^.]*\./, "").replaceAll(/[._]/g, " "));
      groups.get(group)?.append(make("div", { className: "row", title: doc }, label, ...parts, problem));
      this.#rows.set(name, { show, problem });
    }
    byId("rows").replaceChildren(...groups.values());
    byId("reset").onclick = () => {
      this.#rows.forEach((row) => Object.assign(row, { value: undefined }).problem.replaceChildren());
      order({ do: "reset" });
    };
  }

  /** @param {Status} status */
  show({ values, seed, traits }) {
    for (const [name, row] of this.#rows) {
      if (row.value !== values[name]) row.show((row.value = values[name]));
    }
    // The other traits are in the rows.
    const named = Object.entries(traits).filter(([name]) => !this.#rows.has(name));
    const caption = [["seed", seed], ...named].map((entry) => entry.join("\u00a0")).join(" · ");
    if (caption !== this.#caption) byId("caption").textContent = this.#caption = caption;
  }

  /**
   * Says under a parameter's row why it was not changed. An empty text takes that away.
   * @param {string} name
   * @param {string} text
   */
  complain(name, text) {
    this.#rows.get(name)?.problem.replaceChildren(text.replace(`${name}: `, ""));
  }
}
