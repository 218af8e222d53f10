// The entry point: it connects the components and binds the keyboard shortcuts.

import { ComparisonPanel } from "aoc/comparison.js";
import { Controller } from "aoc/controller.js";
import { Cube } from "aoc/cube.js";
import { FrameDecoder } from "aoc/decoder.js";
import { getElement } from "aoc/dom.js";
import { createWasmTransport } from "aoc/inpage.js";
import { OutputPanel } from "aoc/output.js";
import { formatProblem, showLegend, showProblem, showStatus } from "aoc/panels.js";
import { createPlaybackState, Player } from "aoc/player.js";
import { Search } from "aoc/search.js";
import { serverTransport } from "aoc/server.js";
import { loadSessionState, saveBeforeUnload, saveSessionState } from "aoc/storage.js";
import { Viewport } from "aoc/viewport.js";

/** @import { Solver } from "aoc/inpage.js" */
/** @import { PlaybackState, RunRecording } from "aoc/types.js" */

/** @type {Record<string, string>} the id of the element that each key clicks */
const CONTROL_IDS = {
  " ": "play", home: "start", end: "end", n: "next-event", p: "previous-event",
  "+": "zoom-in", "=": "zoom-in", "-": "zoom-out", 0: "fit", f: "follow", 1: "part1", 2: "part2",
};

const PAN_DISTANCE = 60; // pixels

let frameRequest = 0;

/** Coalesces repaint requests into one per animation frame. No callback runs while the page is idle. */
function scheduleRepaint() {
  frameRequest ||= requestAnimationFrame(() => {
    frameRequest = 0;
    player.updateFrame();
    viewport.draw(player.isPlaying, comparisonPanel.showStep(player.step));
    outputPanel.showStep(player.step);
    cube.draw();
  });
}

const player = new Player(scheduleRepaint);
const viewport = new Viewport(scheduleRepaint);
const cube = new Cube();
const outputPanel = new OutputPanel();
const comparisonPanel = new ComparisonPanel(player);
const search = new Search(player);
const main = /** @type {HTMLElement} */ (document.querySelector("main"));

/** @type {PlaybackState | null} */
let shownPlayback = null;

/**
 * @param {RunRecording} run
 * @param {PlaybackState} playback
 */
function showRun(run, playback) {
  const { status, comparison } = run;
  const recording = run.recording ?? comparison?.reference.recording ?? null;
  showStatus(status);
  showProblem(formatProblem(run));
  // After a typo in the input or source, keep the previous recording of this part and input, dimmed.
  const keepPrevious = !recording && playback === shownPlayback && (!status || status.problem !== "");
  main.classList.toggle("stale", keepPrevious);
  const decoder = recording && new FrameDecoder(recording);
  outputPanel.load(run.output ?? [], decoder?.lastStep ?? 0);
  if (keepPrevious) return player.freezeFrame();
  shownPlayback = playback;
  search.load(decoder?.recording.captions ?? [], run.output ?? []);
  getElement("about").textContent = recording?.about ?? "";
  showLegend(recording);
  comparisonPanel.load(run);
  viewport.load(decoder, comparisonPanel.decoder, playback.camera);
  cube.load(comparisonPanel.decoder ? null : decoder);
  const lastStep = (comparison?.steps || recording?.steps || 1) - 1;
  if (!status) player.load(decoder, playback, "partial", lastStep);
  else player.load(decoder, playback, status.answer ? "complete" : "failed", lastStep);
  if (comparison?.differences?.length) player.pauseAt(comparison.differences[0].begin);
}

/** @param {RunRecording} run */
function showReplay(run) {
  const playback = loadSessionState()?.replay ?? createPlaybackState();
  saveBeforeUnload(() => saveSessionState({ replay: playback }));
  showRun(run, playback);
}

function markStale() {
  showStatus(null);
  main.classList.add("stale");
}

bindKeys();

/** @type {RunRecording | null} embedded in an exported HTML page */
const savedRun = JSON.parse(getElement("saved-run").textContent ?? "null");
/** @type {Solver | null} embedded in a published page */
const solver = JSON.parse(getElement("solver").textContent ?? "null");
if (savedRun) showReplay(savedRun);
else new Controller(solver ? createWasmTransport(solver) : serverTransport, { markStale, showRun });

/** Installs the keyboard shortcuts of the player and the viewport. */
function bindKeys() {
  /** @type {Record<string, (shift: boolean) => void>} */
  const actions = {
    arrowleft: (shift) => player.stepBy(shift ? -100 : -1),
    arrowright: (shift) => player.stepBy(shift ? 100 : 1),
    arrowdown: () => player.adjustSpeed(-1),
    arrowup: () => player.adjustSpeed(1),
    x: (shift) => getElement(shift ? "previous-difference" : "next-difference").click(),
    g: () => getElement("step-number").focus(),
    "/": () => getElement("search").focus(),
    w: () => viewport.panBy({ x: 0, y: -PAN_DISTANCE }),
    a: () => viewport.panBy({ x: -PAN_DISTANCE, y: 0 }),
    s: () => viewport.panBy({ x: 0, y: PAN_DISTANCE }),
    d: () => viewport.panBy({ x: PAN_DISTANCE, y: 0 }),
  };
  for (const [key, id] of Object.entries(CONTROL_IDS)) actions[key] = () => getElement(id).click();

  document.onkeydown = (e) => {
    if (e.target instanceof HTMLElement && consumesKey(e.target, e.key)) {
      if (e.key === "Escape") e.target.blur();
      return;
    }
    const action = actions[e.key.toLowerCase()];
    if (!action || e.ctrlKey || e.metaKey || e.altKey) return;
    action(e.shiftKey);
    e.preventDefault();
  };
  blurAfterPointer();
}

/**
 * Reports whether the focused element handles key itself.
 * @param {HTMLElement} element
 * @param {string} key
 */
function consumesKey(element, key) {
  if (element.matches("button, summary")) return key === " ";
  if (element.matches("#speed, [type=radio]")) return key.startsWith("Arrow");
  return element.matches("textarea, select, [type=text]");
}

/** Blurs a control after it is operated with a pointer, so that it does not capture the shortcuts. */
function blurAfterPointer() {
  let byPointer = false;
  document.addEventListener("pointerdown", () => (byPointer = true));
  document.addEventListener("keydown", () => (byPointer = false));
  for (const [event, controls] of [["click", "button, summary"], ["change", "select, input:not([type=text])"]]) {
    document.addEventListener(event, () => {
      const focused = document.activeElement;
      if (byPointer && focused instanceof HTMLElement && focused.matches(controls)) focused.blur();
    });
  }
}
