// A control for each kind of parameter. Values go in and out as the text that `--set` takes.

import { make } from "./dom.js";

/**
 * @typedef {object} Control
 * @property {HTMLElement[]} parts The first is what the row's label names.
 * @property {(value: string) => void} show
 *
 * @typedef {(param: Param, send: (value: string) => void, outline: Outline) => Control} Maker
 */

/** The positions of a slider that does not count in whole numbers. */
const NOTCHES = 200;
/** How far a finger goes along a slider before it is not scrolling, in CSS pixels. */
const SIDEWAYS = 6;

/**
 * From a slider's positions to a parameter's values, and back.
 * @param {Param} param
 * @param {number} min
 * @param {number} max
 */
function sliderScale({ kind, log, least }, min, max) {
  const isWhole = kind === "integer";
  const low = min > 0 ? min : (least ?? 0);
  const isLog = log && min >= 0 && low > 0 && max > low;
  const notches = isWhole && !isLog ? Math.min(max - min, 1000) : NOTCHES;
  return {
    notches,
    /** @param {number} notch */
    value(notch) {
      const share = notch / notches;
      const exact = isLog && notch > 0 ? low * (max / low) ** share : min + share * (max - min);
      const short = isWhole && !isLog ? exact : Number(exact.toPrecision(isLog ? 3 : 4));
      return Math.min(Math.max(isWhole ? Math.round(short) : short, min), max);
    },
    /** @param {number} value */
    notch(value) {
      const share = isLog ? Math.log(Math.max(value, low) / low) / Math.log(max / low) : (value - min) / (max - min);
      return notches * share;
    },
  };
}

/**
 * Calls `moved` when a slider is moved on purpose. A browser moves one under any finger that lands
 * on it, and learns only later that the finger is scrolling.
 * @param {HTMLInputElement} slider
 * @param {() => void} moved
 */
function watchSlider(slider, moved) {
  /** @type {{ x: number, y: number, before: string, asked?: string } | undefined} A finger that may be scrolling. */
  let touch;
  const accept = () => {
    const asked = touch?.asked;
    touch = undefined;
    if (asked === undefined) return;
    slider.value = asked;
    moved();
  };
  slider.onpointerdown = ({ pointerType, x, y }) => {
    touch = pointerType === "mouse" ? undefined : { x, y, before: slider.value };
  };
  slider.onpointermove = ({ x, y }) => {
    if (touch && Math.abs(x - touch.x) > Math.max(SIDEWAYS, Math.abs(y - touch.y))) accept();
  };
  // A finger that scrolls is cancelled, and never goes up.
  slider.onpointerup = accept;
  slider.onkeydown = () => void (touch = undefined);
  slider.oninput = () => {
    if (!touch) return moved();
    [touch.asked, slider.value] = [slider.value, touch.before];
  };
}

/** @type {Maker} */
function numberControl(param, send) {
  const { min, max, name } = param;
  // A phone's keypad for numbers has no minus, and in some countries no point.
  const inputMode = param.kind === "integer" ? "numeric" : "text";
  const box = make("input", { className: "number", inputMode, autocomplete: "off", onchange: () => send(box.value) });
  // One that was declared with no range has a million or two.
  if (typeof min !== "number" || typeof max !== "number" || max === min || (max - min >= 1e6 && !param.log)) {
    return { parts: [box], show: (value) => (box.value = value) };
  }
  const scale = sliderScale(param, min, max);
  const slider = make("input", { type: "range", max: `${scale.notches}` });
  watchSlider(slider, () => send((box.value = `${scale.value(slider.valueAsNumber)}`)));
  box.ariaLabel = `${name} as a number`;
  return {
    parts: [slider, box],
    show(value) {
      slider.ariaValueText = value;
      // A seed draws more digits than the box has room for.
      const short = param.kind === "integer" || value.length < 7 ? value : `${Number(Number(value).toPrecision(3))}`;
      if (document.activeElement !== box) box.value = short;
      // Several positions may give one value, and the arrow keys must get past them.
      if (scale.value(slider.valueAsNumber) !== Number(value)) slider.valueAsNumber = scale.notch(Number(value));
    },
  };
}

/** @type {Maker} */
function switchControl(_, send) {
  const box = make("input", { type: "checkbox", onchange: () => send(`${box.checked}`) });
  return { parts: [box], show: (value) => (box.checked = value === "true") };
}

/** @type {Maker} */
function choiceControl({ choices = [] }, send) {
  const options = choices.map((value) => make("option", { value }, value));
  const list = make("select", { onchange: () => send(list.value) }, ...options);
  return { parts: [list], show: (value) => (list.value = value) };
}

/** @type {Maker} */
function colorControl(_, send) {
  const well = make("input", { type: "color", oninput: () => send(well.value) });
  return { parts: [well], show: (value) => (well.value = value) };
}

/**
 * A list of the named palettes, and a well for each colour.
 * @type {Maker}
 */
function paletteControl(param, send, outline) {
  const named = choiceControl(param, send, outline);
  named.parts[0].append(make("option", { value: "", hidden: true }, "own colours"));
  /** @type {HTMLInputElement[]} */
  let wells = [];
  const colors = () => wells.map((well) => well.value);
  const fewer = make("button", { ariaLabel: `one colour fewer in ${param.name}` }, "−");
  const more = make("button", { ariaLabel: `one colour more in ${param.name}` }, "+");
  const allButLast = () => colors().slice(0, Math.max(1, wells.length - 1));
  fewer.onclick = () => send(allButLast().join());
  more.onclick = () => send([...colors(), ...colors().slice(-1)].join());
  const row = make("div", { className: "wells" }, fewer, more);
  return {
    parts: [...named.parts, row],
    show(value) {
      const shown = outline.palettes[value] ?? value.split(",");
      named.show(value in outline.palettes ? value : "");
      if (shown.length !== wells.length) {
        wells.forEach((well) => well.remove());
        const oninput = () => send(colors().join());
        wells = shown.map((_, at) => make("input", { type: "color", ariaLabel: `${param.name} ${at + 1}`, oninput }));
        row.prepend(...wells);
      }
      wells.forEach((well, index) => (well.value = shown[index].trim()));
    },
  };
}

/** @type {Maker} */
function textControl({ kind }, send) {
  const box = make("textarea", { className: kind, rows: 2, spellcheck: false, autocapitalize: "off" });
  if (kind === "formula") box.placeholder = "as in [-v, u]";
  box.oninput = () => send(box.value);
  return {
    parts: [box],
    show(value) {
      if (document.activeElement !== box) box.value = value;
    },
  };
}

/** @type {Maker} */
function lineControl(_, send) {
  const box = make("input", { className: "number", autocomplete: "off", onchange: () => send(box.value) });
  return {
    parts: [box],
    show(value) {
      if (document.activeElement !== box) box.value = value;
    },
  };
}

/** @type {Record<Param["kind"], Maker>} */
export const CONTROLS = {
  number: numberControl,
  integer: numberControl,
  point: lineControl,
  points: lineControl,
  layers: lineControl,
  times: lineControl,
  seed: lineControl,
  switch: switchControl,
  choice: choiceControl,
  color: colorControl,
  palette: paletteControl,
  text: textControl,
  formula: textControl,
};
