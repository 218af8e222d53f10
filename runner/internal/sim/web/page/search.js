// Finds a step by its number, or by text in its caption or output.

import { formatCount, getElement } from "aoc/dom.js";

/** @import { Player } from "aoc/player.js" */
/** @import { StepOutput } from "aoc/types.js" */

export class Search {
  #query = getElement("search", HTMLInputElement);
  /** @type {string[]} */
  #captions = [];
  /** @type {StepOutput[]} */
  #outputs = [];
  #player;

  /** @param {Player} player */
  constructor(player) {
    this.#player = player;
    const stepNumber = getElement("step-number", HTMLInputElement);
    stepNumber.oninput = () => {
      const digits = stepNumber.value.replace(/\D/g, "");
      if (digits) player.pauseAt(Number(digits));
    };
    stepNumber.onkeydown = (e) => {
      if (e.key === "Enter") stepNumber.blur();
    };
    stepNumber.onblur = () => (stepNumber.value = "");
    this.#query.oninput = () => (getElement("matches").textContent = "");
    this.#query.onkeydown = (e) => {
      if (e.key === "Enter") this.#goToMatch(e.shiftKey);
    };
    getElement("previous-match").onclick = () => this.#goToMatch(true);
    getElement("next-match").onclick = () => this.#goToMatch(false);
  }

  /**
   * @param {string[]} captions by step
   * @param {StepOutput[]} outputs
   */
  load(captions, outputs) {
    this.#captions = captions;
    this.#outputs = outputs;
    getElement("matches").textContent = "";
  }

  /** Returns the steps that contain the query in any letter case, in ascending order. */
  #findMatches() {
    const query = this.#query.value.toLowerCase();
    const isMatch = (/** @type {string} */ text) => text.toLowerCase().includes(query);
    const outputSteps = new Set(this.#outputs.filter(({ text }) => isMatch(text)).map(({ step }) => Math.min(step, this.#captions.length - 1)));
    return [...this.#captions.keys()].filter((step) => outputSteps.has(step) || isMatch(this.#captions[step]));
  }

  /** @param {boolean} isBackward */
  #goToMatch(isBackward) {
    if (this.#query.value === "") return;
    const matches = this.#findMatches();
    const index = this.#player.pauseAtAdjacent(matches, isBackward);
    getElement("matches").textContent = index < 0 ? "no match" : `${formatCount(index + 1)} of ${formatCount(matches.length)}`;
  }
}
