// The user's state: the selected input, and edits with undo history.

/**
 * States are immutable, so undo only has to keep the previous ones. The keys are a stored format.
 * @typedef {object} State
 * @property {string} chosen the name of a case, or PASTED
 * @property {Record<string, string>} texts edited texts, by case name
 * @property {number} pastedAt timestamp that identifies the pasted input
 * @property {boolean} [isPasteEdited] the pasted input was edited after the paste
 * @property {string} pastedOver the case that Reset selects when the pasted input is discarded
 */

/** The name of an input that is unrelated to any case. It is not a valid case name. */
export const PASTED = "/pasted";

const MAX_UNDO = 200;
const MAX_STORED_UNDO = 5; // each stored state repeats all texts

export class Drafts {
  #undoStack;
  /** @type {State[]} */
  #redoStack = [];

  /**
   * @param {State} [state]
   * @param {State[]} [undoStack]
   */
  constructor(state = { chosen: "", texts: {}, pastedAt: 0, pastedOver: "" }, undoStack = []) {
    this.state = state;
    this.#undoStack = undoStack;
  }

  /** The end of the undo history, for storage. */
  get recentStates() { return this.#undoStack.slice(-MAX_STORED_UNDO); }
  get isEdited() { return this.chosen === PASTED ? Boolean(this.state.isPasteEdited) : this.text !== null; }
  get chosen() { return this.state.chosen; }
  get names() { return Object.keys(this.state.texts); }
  /** The edited text of the selected input, or null. */
  get text() { return this.names.includes(this.chosen) ? this.state.texts[this.chosen] : null; }
  /** A key for the selected input that is stable across edits. */
  get identity() { return this.chosen === PASTED ? `${PASTED} ${this.state.pastedAt}` : this.chosen; }

  /** @param {string} name */
  selectCase(name) {
    this.state = { ...this.state, chosen: name };
  }

  /**
   * @param {string} text
   * @param {boolean} coalesce merges this edit with the previous one in the undo history
   */
  editText(text, coalesce) {
    if (!coalesce) this.#saveCheckpoint();
    this.state = { ...this.state, texts: { ...this.state.texts, [this.chosen]: text } };
    if (this.chosen === PASTED) this.state.isPasteEdited = true;
  }

  /**
   * Makes the selected case count as unedited if its text equals originalText.
   * @param {string | undefined} originalText
   */
  discardIfEqual(originalText) {
    if (this.text === originalText) this.state = { ...this.state, texts: this.#getOtherTexts() };
  }

  /** @param {string} text a complete new input */
  pasteInput(text) {
    this.#saveCheckpoint();
    // A case that was only cleared before the paste does not count as edited.
    const texts = this.text === "" ? this.#getOtherTexts() : this.state.texts;
    const pastedOver = this.chosen === PASTED ? this.state.pastedOver : this.chosen;
    this.state = { chosen: PASTED, texts: { ...texts, [PASTED]: text }, pastedAt: Date.now(), pastedOver };
  }

  reset() {
    this.#saveCheckpoint();
    const chosen = this.chosen === PASTED ? this.state.pastedOver : this.chosen;
    this.state = { ...this.state, chosen, texts: this.#getOtherTexts() };
  }

  undo() { return this.#restoreState(this.#undoStack, this.#redoStack); }
  redo() { return this.#restoreState(this.#redoStack, this.#undoStack); }

  #getOtherTexts() {
    return Object.fromEntries(Object.entries(this.state.texts).filter(([name]) => name !== this.chosen));
  }

  #saveCheckpoint() {
    this.#undoStack = [...this.#undoStack, this.state].slice(-MAX_UNDO);
    this.#redoStack = [];
  }

  /**
   * @param {State[]} from
   * @param {State[]} to
   * @returns {boolean} false if from is empty
   */
  #restoreState(from, to) {
    const state = from.pop();
    if (!state) return false;
    to.push(this.state);
    this.state = state;
    return true;
  }
}
