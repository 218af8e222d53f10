// Selects the part, input and variant, starts and cancels runs, and keeps a playback state for each.

import { getElement } from "aoc/dom.js";
import { Drafts, PASTED } from "aoc/drafts.js";
import { Editor } from "aoc/editor.js";
import { Downloads, showProblem, showProgress, startClock, stopClock } from "aoc/panels.js";
import { createPlaybackState } from "aoc/player.js";
import { loadSessionState, saveBeforeUnload, saveSessionState } from "aoc/storage.js";

/** @import { CaseList, Job, PlaybackState, RunRecording, Transport } from "aoc/types.js" */

/**
 * @typedef {object} RunDisplay
 * @property {() => void} markStale dims the displayed run, which is about to be replaced
 * @property {(run: RunRecording, playback: PlaybackState) => void} showRun
 */

export class Controller {
  #cases = getElement("case", HTMLSelectElement);
  #variants = getElement("variant", HTMLSelectElement);
  /** @type {string} the user's choice; empty for the default */
  #variant;
  #parts = [getElement("part1", HTMLInputElement), getElement("part2", HTMLInputElement)];
  /** @type {CaseList} */
  #caseList = { cases: [], case: "", part: 1, problem: "" };
  /** @type {Map<string, string>} unedited inputs, by case name */
  #originalTexts = new Map();
  /** @type {Record<string, PlaybackState>} keyed by part and input identity */
  #playbackStates;
  #readAborter = new AbortController();
  #runAborter = new AbortController();
  #stopAborter = new AbortController();
  #drafts;
  #editor;
  #downloads;
  #transport;
  #display;

  /**
   * @param {Transport} transport
   * @param {RunDisplay} display
   */
  constructor(transport, display) {
    const saved = loadSessionState();
    this.#transport = transport;
    this.#display = display;
    this.#playbackStates = saved?.bookmarks ?? {};
    this.#drafts = new Drafts(saved?.drafts, saved?.undo);
    this.#variant = saved?.variant ?? "";
    this.#editor = new Editor(this.#drafts, () => this.#startRun());
    this.#downloads = new Downloads(transport);
    this.#parts.forEach((part, i) => {
      part.checked = i + 1 === saved?.part;
      part.onchange = () => this.#startRun();
    });
    this.#cases.onchange = () => {
      this.#drafts.selectCase(this.#cases.value);
      this.#startRun();
    };
    this.#variants.onchange = () => {
      this.#variant = this.#variants.value;
      this.#startRun();
    };
    getElement("stop").onclick = () => this.#stopAborter.abort();
    getElement("again").onclick = () => this.#loadCaseList(this.#caseList);
    saveBeforeUnload(() => this.#saveSessionState());
    transport.listen((caseList) => this.#loadCaseList(caseList), (message) => this.#showDisconnect(message));
  }

  /** 0 until the first case list arrives. */
  get #part() { return this.#parts.findIndex((part) => part.checked) + 1; }

  #saveSessionState() {
    const { state, recentStates } = this.#drafts;
    saveSessionState({ part: this.#part, variant: this.#variant, drafts: state, undo: recentStates, bookmarks: this.#playbackStates });
  }

  /** @param {string} message the reason for the disconnection */
  #showDisconnect(message) {
    if (this.#runAborter.signal.aborted) showProblem(message);
    else this.#abortRun(message);
  }

  /** @param {CaseList} caseList sent initially and after every file change */
  async #loadCaseList(caseList) {
    this.#readAborter.abort();
    this.#readAborter = new AbortController();
    const { signal } = this.#readAborter;
    try {
      await waitUntilVisible();
      const texts = await Promise.all(caseList.cases.map((name) => this.#transport.readInput(name, signal)));
      signal.throwIfAborted();
      this.#caseList = caseList;
      this.#originalTexts = new Map(caseList.cases.map((name, i) => [name, texts[i]]));
      this.#editor.detectBlockCount(texts);
      if (this.#part === 0) this.#parts[caseList.part - 1].checked = true;
      this.#startRun();
    } catch (error) {
      if (!signal.aborted) this.#abortRun(/** @type {Error} */ (error).message);
    }
  }

  /** Updates the case selector and the editor. An edited input stays selectable even if its case was deleted. */
  #showInput() {
    const drafts = this.#drafts;
    drafts.discardIfEqual(this.#originalTexts.get(drafts.chosen));
    const names = [...new Set([...this.#caseList.cases, ...drafts.names])];
    if (!names.includes(drafts.chosen)) drafts.selectCase(this.#caseList.case || (names[0] ?? PASTED));
    const formatLabel = (/** @type {string} */ name) => {
      if (name === PASTED) return "pasted input";
      return drafts.names.includes(name) ? `${name}, edited` : name;
    };
    this.#cases.replaceChildren(...names.map((name) => new Option(formatLabel(name), name, false, name === drafts.chosen)));
    this.#cases.hidden = names.length === 0;
    getElement("reset").hidden = drafts.text === null;
    getElement("undo").hidden = drafts.recentStates.length === 0;
    this.#editor.setText(drafts.text ?? this.#originalTexts.get(drafts.chosen) ?? "");
  }

  /**
   * Updates the variant selector. The user's choice stays in it even if the part has no such variant.
   * @param {RunRecording} run
   */
  #showVariants({ variant, variants }) {
    if (!variants) return; // the day did not compile
    const names = [...new Set([...variants, this.#variant])].filter(Boolean);
    const defaultOption = new Option(this.#variant === "" && variant ? `auto: ${variant}` : "auto", "");
    this.#variants.replaceChildren(defaultOption, ...names.map((name) => new Option(name, name, false, name === this.#variant)));
    this.#variants.hidden = names.length < 2 && this.#variant === "";
  }

  /** Returns the playback state of the selected part and input. A new one has the view of the other part. */
  #getPlaybackState() {
    const [key, otherKey] = [this.#part, 3 - this.#part].map((part) => `${part} ${this.#drafts.identity}`);
    const initial = createPlaybackState();
    initial.camera = { ...initial.camera, ...this.#playbackStates[otherKey]?.camera };
    // A stored state from an earlier version may lack fields.
    if (!this.#playbackStates[key]?.camera) this.#playbackStates[key] = { ...initial, ...this.#playbackStates[key] };
    return this.#playbackStates[key];
  }

  /** @returns {Job} */
  #createJob() {
    const { chosen, text } = this.#drafts;
    const isCase = this.#originalTexts.has(chosen);
    return {
      case: isCase ? chosen : this.#caseList.case,
      part: this.#part,
      variant: this.#variant,
      input: isCase && text === null ? null : new Blob([text ?? ""]),
      replaced: !isCase,
    };
  }

  /**
   * Cancels the current run.
   * @param {string} problem is displayed
   */
  #abortRun(problem) {
    this.#endRun();
    showProblem(problem);
    getElement("status").textContent = "";
    getElement("again").hidden = false;
  }

  /** Aborts the run's signal, which makes the transport stop the process. */
  #endRun() {
    this.#runAborter.abort();
    stopClock();
  }

  async #startRun() {
    this.#endRun();
    this.#showInput();
    this.#saveSessionState();
    this.#display.markStale();
    this.#downloads.setJob(null);
    getElement("again").hidden = true;
    if (this.#caseList.problem) return this.#abortRun(this.#caseList.problem);

    this.#runAborter = new AbortController();
    this.#stopAborter = new AbortController();
    const { signal } = this.#runAborter;
    const job = this.#createJob();
    const playback = this.#getPlaybackState();
    startClock();
    try {
      if (!job.input) await this.#reloadInput(job.case, signal);
      const onSnapshot = (/** @type {RunRecording} */ run) => {
        if (signal.aborted) return;
        this.#showVariants(run);
        this.#display.showRun(run, playback);
      };
      const run = await this.#transport.run(job, { signal, stopSignal: this.#stopAborter.signal, onSnapshot, onProgress: showProgress });
      signal.throwIfAborted();
      onSnapshot(run);
      this.#showFinalResult(job, run);
    } catch (error) {
      if (!signal.aborted) this.#abortRun(/** @type {Error} */ (error).message);
    }
  }

  /**
   * Reads the input again, because a file outside a workspace can change without a new case list.
   * @param {string} name
   * @param {AbortSignal} signal
   */
  async #reloadInput(name, signal) {
    this.#originalTexts.set(name, await this.#transport.readInput(name, signal));
    signal.throwIfAborted();
    this.#showInput();
  }

  /**
   * @param {Job} job
   * @param {RunRecording} run the final snapshot
   */
  #showFinalResult(job, { status, recording, params }) {
    this.#endRun();
    this.#editor.markError(status?.line ?? 0, status?.column ?? 0);
    const isStopped = this.#stopAborter.signal.aborted;
    getElement("again").hidden = !isStopped;
    this.#downloads.setJob(recording && !isStopped ? job : null); // saving would run the part again
    const settings = Object.entries(params ?? {}).map(([name, value]) => `${name}=${value}`);
    getElement("params").textContent = settings.length > 0 ? `with ${settings.join(", ")}` : "";
  }
}

/** Resolves once the tab is visible, so that a hidden tab does not rerun after every file change. */
async function waitUntilVisible() {
  while (document.hidden) await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
}
