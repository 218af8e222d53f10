// The panel with what the solution printed, up to the current step.

import { formatCount, getElement } from "aoc/dom.js";

/** @import { StepOutput } from "aoc/types.js" */

const MAX_VISIBLE_STEPS = 30;
const MAX_VISIBLE_LENGTH = 10_000; // characters; the latest step is always shown whole

export class OutputPanel {
  #list = getElement("printed");
  /** @type {StepOutput[]} */
  #outputs = [];
  #lastStep = 0;
  #shownStep = -1;

  /**
   * @param {StepOutput[]} outputs
   * @param {number} lastStep output that follows it is shown with it
   */
  load(outputs, lastStep) {
    this.#outputs = outputs;
    this.#lastStep = lastStep;
    this.#shownStep = -1;
    getElement("output-panel").hidden = outputs.length === 0;
  }

  /** @param {number} step */
  showStep(step) {
    if (step === this.#shownStep || this.#outputs.length === 0) return;
    this.#shownStep = step;
    const end = this.#outputs.findLastIndex((output) => Math.min(output.step, this.#lastStep) <= step);
    const rows = [];
    for (let i = end, length = 0; i >= 0 && end - i < MAX_VISIBLE_STEPS && length < MAX_VISIBLE_LENGTH; i--) {
      rows.unshift(...this.#createRow(this.#outputs[i]));
      length += this.#outputs[i].text.length;
    }
    this.#list.replaceChildren(...rows);
    this.#list.scrollTop = this.#list.scrollHeight;
  }

  /** @param {StepOutput} output */
  #createRow({ step, text }) {
    const className = step >= this.#shownStep ? "current" : "";
    return [
      Object.assign(document.createElement("dt"), { textContent: step > this.#lastStep ? "end" : formatCount(step) }),
      Object.assign(document.createElement("dd"), { textContent: text, className }),
    ];
  }
}
