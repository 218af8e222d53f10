// The input editor. It has one text box per block if the day's inputs have a few blocks, such as a map and a path.

import { clamp, getElement } from "aoc/dom.js";
import { showProblem } from "aoc/panels.js";

/** @import { Drafts } from "aoc/drafts.js" */

const BLOCK_SEPARATOR = "\n\n";
const MAX_BOXES = 3;
const DEBOUNCE_INTERVAL = 250; // milliseconds after the last keystroke

export class Editor {
  /** @type {TextBox[]} */
  #boxes = [];
  #blockCount = 1; // blocks per input of this day
  #errorPosition = { line: 0, column: 0 };
  #debounceTimer = 0; // nonzero while an edit is pending
  #typing = false; // the last change came from the keyboard
  #drafts;
  #onChange;

  /**
   * @param {Drafts} drafts stores the edits
   * @param {() => void} onChange
   */
  constructor(drafts, onChange) {
    this.#drafts = drafts;
    this.#onChange = onChange;
    getElement("reset").onclick = () => {
      drafts.reset();
      this.#finishEdit();
    };
    getElement("undo").onclick = () => {
      drafts.undo();
      this.#finishEdit();
    };
    getElement("paste").onclick = () => this.#pasteClipboard();
    getElement("to-error").onclick = () => this.#revealError()?.area.focus();
    document.onpaste = (e) => this.#handlePaste(e);
    document.addEventListener("keydown", (e) => this.#handleUndoKey(e));
    document.ondragover = (e) => {
      if (!e.dataTransfer?.types.includes("Files")) return;
      e.preventDefault();
      document.body.classList.add("dropping");
    };
    document.ondragleave = () => document.body.classList.remove("dropping");
    document.ondrop = (e) => this.#handleDrop(e);
  }

  get #text() { return this.#boxes.map((box) => box.area.value).join(BLOCK_SEPARATOR); }
  get #focusedBox() { return this.#boxes.find((box) => box.area === document.activeElement); }

  /**
   * Sets the number of boxes. It is 1 unless all cases have the same block count, so an accidental blank line adds
   * none.
   * @param {string[]} texts of the cases
   */
  detectBlockCount(texts) {
    const counts = new Set(texts.filter(Boolean).map((text) => text.split(BLOCK_SEPARATOR).length));
    const [count] = counts;
    this.#blockCount = counts.size === 1 && count <= MAX_BOXES ? count : 1;
  }

  /** @param {string} text */
  setText(text) {
    if (text === this.#text && this.#boxes.length > 0) return;
    const split = text.split(BLOCK_SEPARATOR);
    const blocks = split.length === this.#blockCount ? split : [text];
    if (blocks.length !== this.#boxes.length) this.#createBoxes(blocks.length);
    const changedBoxes = this.#boxes.filter((box, i) => box.area.value !== blocks[i]);
    this.#boxes.forEach((box, i) => (box.area.value = blocks[i]));
    this.#typing = false;
    this.markError(0, 0);
    for (const box of changedBoxes) box.scrollToStart();
  }

  /** @param {number} count */
  #createBoxes(count) {
    const hadFocus = this.#focusedBox;
    this.#boxes = Array.from({ length: count }, (_, i) => new TextBox(`Input, block ${i + 1}`));
    for (const { area } of this.#boxes) area.oninput = (e) => this.#handleInput(area, /** @type {InputEvent} */ (e));
    getElement("blocks").replaceChildren(...this.#boxes.map((box) => box.element));
    if (hadFocus) this.#boxes[0].area.focus();
  }

  /**
   * Highlights the position of an error, and moves the caret there unless the user is typing.
   * @param {number} line 1-based; 0 for none
   * @param {number} column
   */
  markError(line, column) {
    this.#errorPosition = { line, column };
    this.#numberLines();
    getElement("to-error").hidden = !this.#boxes.some((box) => box.containsLine(line));
    getElement("to-error").textContent = `Go to line ${line}`;
    if (!this.#typing || !this.#focusedBox) this.#revealError();
  }

  #revealError() {
    const { line, column } = this.#errorPosition;
    const box = this.#boxes.find((box) => box.containsLine(line));
    box?.placeCaret(line, column);
    return box;
  }

  #numberLines() {
    let firstLine = 1;
    for (const box of this.#boxes) {
      box.renderLineNumbers(firstLine, this.#errorPosition.line);
      firstLine += box.lines.length + 1;
    }
  }

  /**
   * @param {HTMLTextAreaElement} area
   * @param {InputEvent} e
   */
  #handleInput(area, e) {
    // A multi-line paste scrolls to the end of the last line, which hides the start of every line.
    if (e.inputType === "insertFromPaste" && e.data?.includes("\n")) requestAnimationFrame(() => (area.scrollLeft = 0));
    this.#typing = true;
    this.#numberLines();
    this.#drafts.editText(this.#text, this.#debounceTimer !== 0);
    clearTimeout(this.#debounceTimer);
    this.#debounceTimer = setTimeout(() => this.#finishEdit(), DEBOUNCE_INTERVAL);
  }

  /** @param {ClipboardEvent} e */
  #handlePaste(e) {
    const text = normalizeNewlines(e.clipboardData?.getData("text") ?? "");
    if (text === "" || isTextField(e.target) || (e.target instanceof HTMLTextAreaElement && !this.#isNewInput(e.target, text))) return;
    e.preventDefault();
    this.#replaceInput(text);
  }

  /**
   * Reports whether text, which is pasted into area, is a new input instead of an edit of the current one.
   * @param {HTMLTextAreaElement} area
   * @param {string} text
   */
  #isNewInput(area, text) {
    if (this.#boxes.length > 1) return text.includes(BLOCK_SEPARATOR);
    if (area.selectionEnd - area.selectionStart === area.value.length) return true;
    const isExcerpt = area.value !== text && area.value.includes(text);
    return !this.#drafts.isEdited && !isExcerpt && (text.includes("\n") || !area.value.includes("\n"));
  }

  /** If the clipboard is empty or unreadable, this offers an empty box to paste into. */
  async #pasteClipboard() {
    const text = normalizeNewlines((await navigator.clipboard?.readText().catch(() => "")) ?? "");
    this.#replaceInput(text);
    if (text === "") this.#boxes[0].area.focus();
  }

  /** @param {DragEvent} e */
  #handleDrop(e) {
    document.body.classList.remove("dropping");
    const file = e.dataTransfer?.files[0];
    if (!file) return;
    e.preventDefault();
    // Unlike Blob.text, FileReader detects a UTF-16 byte order mark.
    const reader = new FileReader();
    reader.onloadend = () => {
      const text = String(reader.result);
      if (reader.error || text.includes("\ufffd")) showProblem(`${file.name} cannot be read as text.`);
      else this.#replaceInput(normalizeNewlines(text));
    };
    reader.readAsText(file);
  }

  /** @param {string} text */
  #replaceInput(text) {
    this.#drafts.pasteInput(text);
    this.#finishEdit();
  }

  /**
   * Replaces native undo, which is per textarea and ignores programmatic changes.
   * @param {KeyboardEvent} e
   */
  #handleUndoKey(e) {
    const key = e.key.toLowerCase();
    if (!(e.ctrlKey || e.metaKey) || e.altKey || isTextField(e.target) || !["z", "y"].includes(key)) return;
    e.preventDefault();
    const didChange = key === "y" || e.shiftKey ? this.#drafts.redo() : this.#drafts.undo();
    if (!didChange) return;
    const previousText = this.#focusedBox?.area.value;
    this.#finishEdit();
    if (previousText !== undefined) this.#focusedBox?.revealChange(previousText);
    this.#typing = true;
  }

  #finishEdit() {
    clearTimeout(this.#debounceTimer);
    this.#debounceTimer = 0;
    this.#onChange();
  }
}

/** @param {string} text */
const normalizeNewlines = (text) => text.replaceAll("\r\n", "\n").replace(/\n+$/, "");

/** @param {EventTarget | null} target */
const isTextField = (target) => target instanceof HTMLInputElement && target.type === "text";

/** A textarea with line numbers. */
class TextBox {
  element = Object.assign(document.createElement("div"), { className: "box" });
  area = Object.assign(document.createElement("textarea"), { spellcheck: false, placeholder: "Paste your input here" });
  #numbers = Object.assign(document.createElement("pre"), { ariaHidden: "true" });
  #firstLine = 1;

  /** @param {string} label */
  constructor(label) {
    this.area.ariaLabel = label;
    this.area.onscroll = () => this.#syncScroll();
    this.element.append(this.#numbers, this.area);
  }

  get lines() { return this.area.value.split("\n"); }

  /** @param {number} line 1-based, counted across all boxes */
  containsLine(line) { return line >= this.#firstLine && line < this.#firstLine + this.lines.length; }

  /**
   * @param {number} firstLine
   * @param {number} errorLine is highlighted if it is in this box
   */
  renderLineNumbers(firstLine, errorLine) {
    this.#firstLine = firstLine;
    const numbers = this.lines.map((_, i) => `${firstLine + i}\n`);
    const hasError = this.containsLine(errorLine);
    const index = hasError ? errorLine - firstLine : numbers.length;
    const mark = Object.assign(document.createElement("mark"), { textContent: numbers[index] ?? "" });
    this.#numbers.replaceChildren(numbers.slice(0, index).join(""), mark, numbers.slice(index + 1).join(""));
    this.area.ariaInvalid = String(hasError);
    this.element.classList.toggle("line", firstLine > 1 && numbers.length === 1);
    this.#syncScroll();
  }

  /** Scrolls to the first non-space character, so that a deeply indented input does not look empty. */
  scrollToStart() {
    this.area.setSelectionRange(0, 0);
    this.#scrollTo(0, this.area.value.search(/[^ ]|$/));
  }

  /**
   * Moves the caret to the first character that differs from previousText.
   * @param {string} previousText
   */
  revealChange(previousText) {
    const text = this.area.value;
    let index = 0;
    while (index < text.length && text[index] === previousText[index]) index++;
    const precedingLines = text.slice(0, index).split("\n");
    const row = precedingLines.length - 1;
    this.area.setSelectionRange(index, index);
    this.#scrollTo(row, precedingLines[row].length);
  }

  /**
   * Moves the caret before a character, and scrolls to it. Typing would replace a selection, although an error often
   * means that something is missing.
   * @param {number} line
   * @param {number} column 1-based, in UTF-8 bytes; 0 for the start of the line
   */
  placeCaret(line, column) {
    const [lines, row] = [this.lines, line - this.#firstLine];
    const start = lines.slice(0, row).reduce((sum, text) => sum + text.length + 1, 0);
    const offset = new TextEncoder().encodeInto(lines[row], new Uint8Array(clamp(column - 1, 0, 3 * lines[row].length))).read;
    this.area.setSelectionRange(start + offset, start + offset);
    this.#scrollTo(row, offset);
  }

  /**
   * Estimates the scroll offset from the monospace grid, because a textarea does not expose character positions.
   * @param {number} row 0-based
   * @param {number} column 0-based
   */
  #scrollTo(row, column) {
    const { area, lines } = this;
    const xFraction = column / lines.reduce((max, line) => Math.max(max, line.length), 1);
    const yFraction = this.element.classList.contains("line") ? xFraction : row / lines.length; // a single line is soft-wrapped
    const x = area.scrollWidth * xFraction;
    area.scrollLeft = x < 0.75 * area.clientWidth ? 0 : x - area.clientWidth / 4;
    area.scrollTop = area.scrollHeight * yFraction - area.clientHeight / 2;
    this.#syncScroll();
  }

  #syncScroll() { this.#numbers.scrollTop = this.area.scrollTop; }
}
