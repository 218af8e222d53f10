// The panels around the canvas: status, errors, legend and downloads.

import { getElement } from "aoc/dom.js";

/** @import { FrameDecoder } from "aoc/decoder.js" */
/** @import { Job, Point, Recording, RunRecording, RunStatus, Transport } from "aoc/types.js" */

/** @param {RunStatus | null} status null while the part runs */
export function showStatus(status) {
  getElement("status").textContent = status?.words ?? "running…";
  getElement("answer").textContent = status?.answer ?? "";
  getElement("result").classList.toggle("bad", status?.faulty ?? false);
}

/**
 * Shows message. A caret below a line becomes a highlight in that line, because the line may wrap.
 * @param {string} message an empty string hides the panel
 */
export function showProblem(message) {
  const lines = message.split(/\n(?! +\^$)/m).map(highlightCaret);
  getElement("problem").replaceChildren(...lines.flatMap((nodes) => ["\n", ...nodes]).slice(1));
  getElement("problem").hidden = message === "";
}

/** @param {string} text one line, optionally followed by a line with a caret */
function highlightCaret(text) {
  const [line, caretLine] = text.split("\n");
  if (!caretLine) return [line];
  const [characters, index] = [[...line], caretLine.indexOf("^")];
  const mark = Object.assign(document.createElement("mark"), { textContent: characters[index] ?? " " });
  return [characters.slice(0, index).join(""), mark, characters.slice(index + 1).join("")];
}

/** @param {RunRecording} run */
export function formatProblem({ status, recording, comparison }) {
  const lines = [status?.problem, recording?.truncationReason && `The recording is truncated: ${recording.truncationReason}.`];
  const reference = comparison?.reference;
  if (reference?.status?.problem && reference.status.problem !== status?.problem) lines.push(`${reference.variant}: ${reference.status.problem}`);
  if (status && !status.problem && !recording && !reference?.recording) lines.push("This part draws nothing. Call runner.Draw and runner.Step in it, and save.");
  return lines.filter(Boolean).join("\n");
}

const CLOCK_INTERVAL = 500; // milliseconds

let clockTimer = 0;

/** Shows the elapsed time and the Stop button once the run has lasted CLOCK_INTERVAL. */
export function startClock() {
  stopClock();
  showProgress("");
  const start = performance.now();
  clockTimer = setInterval(() => {
    getElement("clock").textContent = `${Math.floor((performance.now() - start) / 1000)} s`;
    getElement("running").hidden = false;
  }, CLOCK_INTERVAL);
}

/** @param {string} progress the formatted bar, rate and remaining time */
export function showProgress(progress) {
  getElement("progress").textContent = progress;
}

export function stopClock() {
  clearInterval(clockTimer);
  getElement("running").hidden = true;
}

const MAX_LEGEND_ITEMS = 40;

/** @param {Recording | null} recording */
export function showLegend(recording) {
  getElement("legend").replaceChildren(...(recording ? [...createGlyphItems(recording), ...createHeatItems(recording)] : []));
}

/** @param {Recording} recording */
function createGlyphItems({ palette, heat }) {
  const drawn = palette.slice(1, heat?.firstIndex).filter((entry) => entry.name || entry.glyph !== palette[0].glyph);
  const colors = new Map(drawn.map((entry) => [entry.name || entry.glyph, entry.color]));
  return [...colors].slice(0, MAX_LEGEND_ITEMS).map(([name, color]) => createItem(createSwatch(color), name));
}

/** @param {Recording} recording */
function createHeatItems({ palette, heat }) {
  if (!heat) return [];
  const shades = palette.slice(heat.firstIndex).map((entry) => entry.color);
  const scale = createSwatch(`linear-gradient(to right, ${shades[0]}, ${shades.join(", ")})`);
  scale.style.width = "120px";
  return [createItem(String(heat.low), scale, String(heat.high))];
}

/** @param {(Node | string)[]} parts */
function createItem(...parts) {
  const element = document.createElement("li");
  element.append(...parts);
  return element;
}

/** @param {string} background */
function createSwatch(background) {
  const element = document.createElement("i");
  element.style.background = background;
  return element;
}

/**
 * Returns the solution's coordinates for a grid position, followed by the content of that cell.
 * @param {FrameDecoder} decoder
 * @param {Point} position
 */
export function describePosition(decoder, position) {
  const { recording } = decoder;
  if (recording.graph.side > 0 && position.x >= recording.width - recording.graph.side) return findNearestNodeName(decoder, position);
  const coordinates = `x ${recording.x + Math.floor(position.x * recording.unit)}, y ${recording.y + Math.floor(position.y * recording.unit)}`;
  const [x, y] = [Math.floor(position.x), Math.floor(position.y)];
  const cell = y * recording.width + x;
  const inside = x >= 0 && y >= 0 && x < recording.width && y < recording.height;
  if (!inside || decoder.grid[cell] === 0) return coordinates;
  const isOutlier = decoder.grid[cell] === recording.heat?.outlierIndex;
  return `${coordinates} · ${(!isOutlier && recording.palette[decoder.grid[cell]].name) || decoder.getCellText(cell)}`;
}

/**
 * @param {FrameDecoder} decoder
 * @param {Point} position
 */
function findNearestNodeName(decoder, position) {
  /** @param {Point} node */
  const getDistance = (node) => Math.hypot(node.x - position.x, node.y - position.y);
  const candidates = decoder.getVisibleGraph().nodes.filter((node) => getDistance(node) < decoder.recording.graph.side / 20);
  return candidates.sort((a, b) => getDistance(a) - getDistance(b))[0]?.name ?? "";
}

/** The buttons that export the displayed run as a file. */
export class Downloads {
  #panel = getElement("downloads", HTMLFieldSetElement);
  /** @type {Job | null} */
  #job = null;
  #isSaving = false;
  #transport;

  /** @param {Transport} transport */
  constructor(transport) {
    this.#transport = transport;
    this.#panel.hidden = !transport.save;
    for (const button of this.#panel.querySelectorAll("button")) button.onclick = () => this.#saveFile(button.value);
  }

  /** @param {Job | null} job null while there is nothing to save */
  setJob(job) {
    this.#job = job;
    this.#updateControls();
  }

  #updateControls() {
    this.#panel.disabled = !this.#job || this.#isSaving;
    getElement("saving").textContent = this.#isSaving ? "Saving…" : "Save as";
  }

  /** @param {string} format */
  async #saveFile(format) {
    const job = this.#job;
    if (!job || !this.#transport.save) return;
    const options = { format, size: getElement("size", HTMLSelectElement).value, frames: getElement("frames", HTMLSelectElement).value };
    this.#isSaving = true;
    this.#updateControls();
    try {
      downloadFile(await this.#transport.save(job, options), formatFileName(job) + format);
    } catch (error) {
      showProblem(`Nothing was saved: ${/** @type {Error} */ (error).message}`);
    }
    this.#isSaving = false;
    this.#updateControls();
  }
}

/**
 * Returns a base name such as 2022-14-part1-example.
 * @param {Job} job
 */
function formatFileName(job) {
  const input = job.replaced ? ["pasted"] : [job.case, job.input && "edited"];
  return [document.body.dataset.day, `part${job.part}`, ...input].filter(Boolean).join("-");
}

/**
 * @param {Blob} file
 * @param {string} name
 */
function downloadFile(file, name) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000); // no event signals that the download has finished
}
