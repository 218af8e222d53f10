// Decodes a recording into frames. The Go package recording documents the format of the op stream.

import { clamp } from "aoc/dom.js";

/** @import { DecodedRecording, Point, Recording, StepRange } from "aoc/types.js" */

const [MOVE, PAINT, HEAT, CURSOR, STEP, EVENT] = [0, 1, 2, 3, 4, 5];
const OPCODE_BITS = 3;

class OpReader {
  #bytes;
  #offset = 0;

  /** @param {string} base64 */
  constructor(base64) {
    this.#bytes = atob(base64);
  }

  get done() { return this.#offset >= this.#bytes.length; }

  /** Uses multiplication, because JavaScript shifts are limited to 32 bits. */
  readUvarint() {
    let n = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = this.#bytes.charCodeAt(this.#offset++);
      n += (byte & 127) * weight;
      if (!(byte & 128)) return n;
    }
  }

  readVarint() {
    const negative = this.#bytes.charCodeAt(this.#offset) & 1;
    const half = Math.floor(this.readUvarint() / 2);
    return negative ? -half - 1 : half;
  }

  /** @param {string} previous the previous text of the same opcode, against which this one is delta-encoded */
  readText(previous) {
    const [prefixLength, suffixLength, middleLength] = [this.readUvarint(), this.readUvarint(), this.readUvarint()];
    if (middleLength === 0 && prefixLength + suffixLength === previous.length) return previous;
    let text = previous.slice(0, prefixLength);
    for (let i = 0; i < middleLength; i++) text += String.fromCharCode(this.readUvarint());
    return text + previous.slice(previous.length - suffixLength);
  }
}

/**
 * @param {Recording} recording
 * @returns {DecodedRecording}
 */
function decodeRecording(recording) {
  /** @type {DecodedRecording} */
  const decoded = {
    ...recording,
    cells: new Int32Array(recording.changes),
    paletteIndexes: new Uint16Array(recording.changes),
    values: new Float64Array(recording.heat ? recording.changes : 0),
    ends: new Int32Array(recording.steps),
    cursors: new Int32Array(recording.steps),
    cursorPaletteIndexes: new Uint16Array(recording.steps),
    captions: [],
    events: [],
  };
  const reader = new OpReader(recording.ops ?? "");
  const writePosition = { ...recording.writePosition };
  let changeCount = 0;
  let cursor = -1;
  let cursorPaletteIndex = 0;

  /** @param {number} paletteIndex */
  function paintCell(paletteIndex) {
    decoded.cells[changeCount] = findCell(recording, writePosition);
    decoded.paletteIndexes[changeCount] = paletteIndex === recording.backgroundAlias ? 0 : paletteIndex;
    changeCount++;
    writePosition.x++;
  }

  /** @param {string} caption */
  function endStep(caption) {
    const step = decoded.captions.length;
    decoded.captions.push(caption);
    decoded.ends[step] = changeCount;
    decoded.cursors[step] = cursor;
    decoded.cursorPaletteIndexes[step] = cursorPaletteIndex;
  }

  while (!reader.done) {
    const op = reader.readUvarint();
    const paletteIndex = op >> OPCODE_BITS;
    switch (op % (1 << OPCODE_BITS)) {
      case MOVE:
        writePosition.x += reader.readVarint();
        writePosition.y += reader.readVarint();
        break;
      case PAINT:
        paintCell(paletteIndex);
        break;
      case HEAT:
        decoded.values[changeCount] = reader.readVarint();
        paintCell(getHeatPaletteIndex(recording, decoded.values[changeCount]));
        break;
      case CURSOR:
        cursor = findCell(recording, { x: reader.readVarint() - recording.x, y: reader.readVarint() - recording.y });
        if (paletteIndex === 0) cursor = -1;
        cursorPaletteIndex = paletteIndex;
        break;
      case STEP:
        endStep(reader.readText(decoded.captions.at(-1) ?? ""));
        break;
      case EVENT:
        decoded.events.push({ step: decoded.captions.length, name: reader.readText(decoded.events.at(-1)?.name ?? "") });
        break;
    }
  }
  if (decoded.captions.length < recording.steps) endStep("");
  return decoded;
}

/**
 * Returns the index of the cell at position, or -1 if it is outside the recording. A scaled recording includes every position.
 * @param {Recording} recording
 * @param {Point} position in solution cells, relative to cell 0
 */
function findCell({ width, height, unit }, { x, y }) {
  if (unit === 1 && (x < 0 || y < 0 || x >= width || y >= height)) return -1;
  return clamp(Math.floor(y / unit), 0, height - 1) * width + clamp(Math.floor(x / unit), 0, width - 1);
}

/**
 * @param {Recording} recording
 * @param {number} value
 */
function getHeatPaletteIndex({ heat, palette }, value) {
  if (!heat) return 0;
  if (heat.outlierIndex && (value < heat.low || value > heat.high)) return heat.outlierIndex;
  const fraction = clamp((value - heat.low) / Math.max(heat.high - heat.low, 1), 0, 1);
  return heat.firstIndex + Math.round(fraction * (palette.length - 1 - heat.firstIndex));
}

/** Maintains the grid at one step, and a bitmap with one pixel per cell. Seeking applies or undoes changes. */
export class FrameDecoder {
  step = 0;
  #appliedCount = 0;
  #changeByCell; // the index of the last change applied to each cell, or -1
  #previousChange; // for each change, the index of the change that it overwrote
  #image;
  #pixels;
  #colors;

  /** @param {Recording} recording */
  constructor(recording) {
    this.recording = decodeRecording(recording);
    this.lastStep = recording.steps - 1;
    this.grid = new Uint16Array(recording.width * recording.height);
    this.bitmap = new OffscreenCanvas(recording.width, recording.height);
    this.#changeByCell = new Int32Array(this.grid.length).fill(-1);
    this.#previousChange = new Int32Array(recording.changes);
    this.#image = new ImageData(recording.width, recording.height);
    this.#pixels = new DataView(this.#image.data.buffer);
    // The background is transparent.
    this.#colors = recording.palette.map((entry, i) => (i === 0 ? 0 : parseInt(entry.color.slice(1) + "ff", 16)));
    this.seek(0);
  }

  /** @param {number} step */
  seek(step) {
    const { cells, ends } = this.recording;
    this.step = step;
    if (this.#appliedCount === ends[step]) return;
    for (; this.#appliedCount < ends[step]; this.#appliedCount++) {
      this.#previousChange[this.#appliedCount] = this.#changeByCell[cells[this.#appliedCount]];
      this.#applyChange(cells[this.#appliedCount], this.#appliedCount);
    }
    while (this.#appliedCount > ends[step]) {
      this.#appliedCount--;
      this.#applyChange(cells[this.#appliedCount], this.#previousChange[this.#appliedCount]);
    }
    this.bitmap.getContext("2d")?.putImageData(this.#image, 0, 0);
  }

  /**
   * @param {number} cell
   * @param {number} change
   */
  #applyChange(cell, change) {
    const paletteIndex = change < 0 ? 0 : this.recording.paletteIndexes[change];
    this.#changeByCell[cell] = change;
    this.grid[cell] = paletteIndex;
    this.#pixels.setUint32(4 * cell, this.#colors[paletteIndex]);
  }

  /**
   * Returns the heat value of cell if it has one, and otherwise its glyph.
   * @param {number} cell
   */
  getCellText(cell) {
    const { heat, palette, values } = this.recording;
    const paletteIndex = this.grid[cell];
    if (!heat || paletteIndex < (heat.outlierIndex || heat.firstIndex)) return palette[paletteIndex].glyph;
    const value = values[this.#changeByCell[cell]];
    return Math.abs(value) < 2 ** 52 ? String(value) : `≈${value.toPrecision(3)}`; // readVarint rounds larger values
  }

  getVisibleShapes() {
    return this.recording.shapes.filter((shape) => this.#isVisible(shape));
  }

  /** Returns the links that are visible at the current step, and their nodes. */
  getVisibleGraph() {
    const links = this.recording.graph.links.filter((link) => this.#isVisible(link));
    const linked = new Set(links.flatMap((link) => [link.from, link.to]));
    return { links, nodes: this.recording.graph.nodes.filter((_, i) => linked.has(i)) };
  }

  /** @param {StepRange} span */
  #isVisible({ begin, end }) {
    return begin <= this.step && this.step < end;
  }

  /**
   * Returns the center of the cursor's cell at step, or null if the cursor is hidden.
   * @returns {Point | null}
   */
  getCursor(step = this.step) {
    const cell = this.recording.cursors[step] ?? -1;
    return cell < 0 ? null : { x: (cell % this.recording.width) + 0.5, y: Math.floor(cell / this.recording.width) + 0.5 };
  }
}
