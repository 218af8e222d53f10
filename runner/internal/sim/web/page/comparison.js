// The reference of sim --against: its labels and caption, and navigation between the differences that the server found.

import { FrameDecoder } from "aoc/decoder.js";
import { clamp, formatCount, getElement } from "aoc/dom.js";
import { findLongest } from "aoc/player.js";

/** @import { Player } from "aoc/player.js" */
/** @import { Comparison, Highlights, RunRecording } from "aoc/types.js" */

export class ComparisonPanel {
  /** @type {FrameDecoder | null} the reference's; null unless both runs have a recording */
  decoder = null;
  /** @type {Comparison | null} */
  #comparison = null;

  /** @param {Player} player */
  constructor(player) {
    const getStarts = () => this.#comparison?.differences?.map(({ begin }) => begin) ?? [];
    getElement("previous-difference").onclick = () => player.pauseAtAdjacent(getStarts(), true);
    getElement("next-difference").onclick = () => player.pauseAtAdjacent(getStarts(), false);
  }

  /** @param {RunRecording} run */
  load(run) {
    const comparison = (this.#comparison = run.comparison ?? null);
    const recording = run.recording && comparison?.reference.recording;
    this.decoder = recording ? new FrameDecoder(recording) : null;
    document.body.classList.toggle("comparing", this.decoder !== null);
    getElement("comparison").hidden = !comparison;
    getElement("differences").hidden = !comparison?.differences?.length;
    if (!comparison) return;
    getElement("summary").textContent = comparison.summary;
    getElement("reference-captions").dataset.longest = findLongest(this.decoder?.recording.captions ?? []);
    const nameWidth = Math.max(run.variant?.length ?? 0, comparison.reference.variant?.length ?? 0);
    document.body.style.setProperty("--name-width", `${nameWidth + 1}ch`);
    for (const [prefix, { variant, status }] of Object.entries({ "": run, "reference-": comparison.reference })) {
      getElement(`${prefix}picture-label`).textContent = `${variant}: ${status?.answer || "no answer"}`;
      getElement(`${prefix}captions`).dataset.variant = variant;
    }
  }

  /**
   * Seeks the reference, and marks the words in which the captions differ.
   * @param {number} step
   * @returns {Highlights | null}
   */
  showStep(step) {
    const [comparison, decoder] = [this.#comparison, this.decoder];
    if (!comparison?.differences || !decoder) return null;
    const ownStep = comparison.comparesLastFrames ? Math.round(((step + 1) / comparison.steps) * (decoder.lastStep + 1)) - 1 : step;
    decoder.seek(clamp(ownStep, 0, decoder.lastStep));
    const index = comparison.differences.findLastIndex(({ begin }) => begin <= step);
    const isDifferent = step < (comparison.differences[index]?.end ?? 0);
    getElement("difference").textContent = `${isDifferent ? index + 1 : "–"} of ${formatCount(comparison.differences.length)}`;

    const isMarked = isDifferent && !comparison.comparesLastFrames;
    showCaptions([getElement("caption").textContent ?? "", decoder.recording.captions[ownStep] ?? "(ended)"], isMarked);
    return { cells: comparison.cells?.filter(({ begin, end }) => begin <= step && step < end) ?? [], marksCursor: isMarked };
  }
}

/**
 * @param {string[]} captions of the subject and the reference
 * @param {boolean} isMarked marks each word that differs from the other caption's word at the same index
 */
function showCaptions(captions, isMarked) {
  const words = captions.map((caption) => caption.split(/( )/));
  /** @type {(word: string, index: number) => Node | string} */
  const markWord = (word, index) => {
    if (!isMarked || words[0][index] === words[1][index]) return word;
    return Object.assign(document.createElement("mark"), { textContent: word });
  };
  getElement("caption").replaceChildren(...words[0].map(markWord));
  getElement("reference-caption").replaceChildren(...words[1].map(markWord));
}
