// Playback controls: play, step, seek, speed and event navigation.

import { clamp, formatCount, getElement, resetCanvas } from "aoc/dom.js";

/** @import { FrameDecoder } from "aoc/decoder.js" */
/** @import { PlaybackState } from "aoc/types.js" */

// Durations of a whole recording in seconds: at maximum speed, at the default speed, and the upper limit of the latter.
const MIN_DURATION = 3;
const DEFAULT_DURATION = 20;
const MAX_DEFAULT_DURATION = 40;

const MAX_EVENT_KINDS = 100;
const END = Number.MAX_SAFE_INTEGER; // beyond any recording; JSON cannot store Infinity

/** @returns {PlaybackState} */
export const createPlaybackState = () => ({
  position: 0,
  playing: !matchMedia("(prefers-reduced-motion)").matches,
  speed: null,
  eventKind: "",
  camera: { mode: "fit", center: { x: 0, y: 0 }, zoom: 1, origin: { x: 0, y: 0, unit: 1 } },
});

/** @param {string[]} texts */
export const findLongest = (texts) => texts.reduce((longest, text) => (text.length > longest.length ? text : longest), "");

export class Player {
  #scrub = getElement("scrub", HTMLInputElement);
  #speed = getElement("speed", HTMLInputElement);
  #eventKind = getElement("event-kind", HTMLSelectElement);
  /** @type {FrameDecoder | null} */
  #decoder = null;
  #playback = createPlaybackState();
  /** @type {number | null} overrides the playback position until the user seeks */
  #frozenStep = null;
  #isPartial = false;
  #lastStep = 0;
  #lastTick = 0;
  /** @type {Map<number, {name: string}[]>} */
  #eventsByStep = new Map();
  #onChange;

  /** @param {() => void} onChange requests a repaint */
  constructor(onChange) {
    this.#onChange = onChange;
    getElement("play").onclick = () => this.#togglePlay();
    getElement("start").onclick = () => this.pauseAt(0);
    getElement("end").onclick = () => this.pauseAt(END);
    getElement("back").onclick = () => this.stepBy(-1);
    getElement("forward").onclick = () => this.stepBy(1);
    getElement("next-event").onclick = () => this.pauseAt(this.#getEventSteps().find((step) => step > this.step) ?? END);
    getElement("previous-event").onclick = () => this.pauseAt(this.#getEventSteps().findLast((step) => step < this.step) ?? 0);
    this.#scrub.oninput = () => this.pauseAt(this.#scrub.valueAsNumber);
    this.#speed.oninput = () => this.adjustSpeed(0);
    this.#eventKind.onchange = () => {
      this.#playback.eventKind = this.#eventKind.value;
      this.#drawTicks();
    };
    new ResizeObserver(() => this.#drawTicks()).observe(getElement("ticks"));
  }

  /**
   * @param {FrameDecoder | null} decoder
   * @param {PlaybackState} playback updated in place during playback
   * @param {"partial" | "complete" | "failed"} state of the run; a failed run opens at its last step
   * @param {number} lastStep it exceeds that of decoder if the reference of a comparison is longer
   */
  load(decoder, playback, state, lastStep) {
    this.#lastStep = lastStep;
    this.#decoder = decoder;
    this.#playback = playback;
    this.#frozenStep = state === "failed" || !decoder ? END : null;
    this.#isPartial = state === "partial";
    this.#lastTick = performance.now();
    this.#speed.valueAsNumber = playback.speed ?? Math.log(this.#defaultRate) / Math.log(this.#maxRate);
    this.#scrub.max = String(this.#lastStep);
    const events = decoder?.recording.events ?? [];
    this.#eventsByStep = Map.groupBy(events, (event) => event.step);
    const names = [...new Set(events.map((event) => event.name))].slice(0, MAX_EVENT_KINDS);
    this.#eventKind.replaceChildren(new Option("any event", ""), ...names.map((name) => new Option(name, name, false, name === playback.eventKind)));
    // An invisible copy of the longest caption keeps the layout from changing during playback.
    getElement("captions").dataset.longest = findLongest(decoder?.recording.captions ?? []);
    getElement("events").hidden = names.length === 0;
    this.#drawTicks();
    this.#onChange();
  }

  /** Keeps the current step until the next call of load. */
  freezeFrame() {
    this.#frozenStep = this.step;
    this.#onChange();
  }

  get step() { return Math.min(this.#frozenStep ?? Math.floor(this.#playback.position), this.#lastStep); }
  get isPlaying() { return this.#playback.playing && this.#frozenStep === null; }
  get #maxRate() { return Math.max(this.#lastStep / MIN_DURATION, 30); }
  /** Steps per second. The slider is logarithmic, from 1 to maxRate. */
  get #rate() { return this.#maxRate ** this.#speed.valueAsNumber; }

  get #defaultRate() {
    // Limit the rate so that the trail covers at least two seconds.
    const trailRate = this.#decoder?.recording.trail ? this.#decoder.recording.trail / 2 : Infinity;
    const baseRate = Math.max(this.#lastStep / DEFAULT_DURATION, 5);
    return Math.max(Math.min(baseRate, trailRate), this.#lastStep / MAX_DEFAULT_DURATION);
  }

  /** @param {number} steps */
  stepBy(steps) { this.pauseAt(this.step + steps); }

  /** @param {number} increments */
  adjustSpeed(increments) {
    this.#speed.valueAsNumber += increments / 10;
    this.#playback.speed = this.#speed.valueAsNumber;
    this.#onChange();
  }

  #togglePlay() {
    const playing = !this.isPlaying;
    this.#setPosition(playing && this.step === this.#lastStep ? 0 : this.step, playing);
  }

  /** @param {number} step */
  pauseAt(step) {
    this.#setPosition(step >= this.#lastStep ? END : Math.max(step, 0), false);
  }

  /**
   * Pauses at the first of steps after the current one, or at the last before it. It wraps around.
   * @param {number[]} steps in ascending order
   * @param {boolean} isBackward
   * @returns {number} the index in steps, or -1 if that is empty
   */
  pauseAtAdjacent(steps, isBackward) {
    if (steps.length === 0) return -1;
    const found = isBackward ? steps.findLastIndex((step) => step < this.step) : steps.findIndex((step) => step > this.step);
    const wrapped = isBackward ? steps.length - 1 : 0;
    const index = found < 0 ? wrapped : found;
    this.pauseAt(steps[index]);
    return index;
  }

  /**
   * @param {number} position
   * @param {boolean} playing
   */
  #setPosition(position, playing) {
    if (!this.#decoder) return;
    this.#playback.position = position;
    this.#playback.playing = playing;
    this.#frozenStep = null;
    this.#lastTick = performance.now();
    this.#onChange();
  }

  /** Returns the steps that have an event of the selected kind. */
  #getEventSteps() {
    const events = this.#decoder?.recording.events ?? [];
    return events.filter((event) => this.#eventKind.value === "" || event.name === this.#eventKind.value).map((event) => event.step);
  }

  #drawTicks() {
    const canvas = getElement("ticks", HTMLCanvasElement);
    const context = resetCanvas(canvas);
    const steps = this.#getEventSteps();
    const width = canvas.clientWidth;
    context.fillStyle = "#93a1bb";
    context.globalAlpha = clamp(width / 4 / steps.length, 0.1, 1);
    for (const step of steps) context.fillRect((step / Math.max(this.#lastStep, 1)) * (width - 2), 0, 2, canvas.clientHeight);
  }

  /** Advances by the elapsed time. At the end of a partial recording it keeps playing, to wait for more steps. */
  #advancePosition() {
    const now = performance.now();
    const seconds = Math.min(now - this.#lastTick, 250) / 1000; // do not count the time that the tab was hidden
    this.#lastTick = now;
    if (this.#playback.position < this.#lastStep) {
      this.#playback.position = Math.min(this.#playback.position + this.#rate * seconds, this.#lastStep);
      this.#onChange();
    } else if (!this.#isPartial) {
      this.pauseAt(END);
    }
  }

  /** Advances playback, seeks the decoder and updates the controls. */
  updateFrame() {
    if (this.isPlaying) this.#advancePosition();
    getElement("play").ariaPressed = String(this.isPlaying);
    const step = this.step;
    this.#decoder?.seek(Math.min(step, this.#decoder.lastStep));
    this.#scrub.valueAsNumber = step;
    const currentEvents = this.isPlaying && this.#rate > 12 ? [] : (this.#eventsByStep.get(step) ?? []); // names flicker at higher rates
    getElement("happening").textContent = currentEvents.map((event) => event.name).join(", ");
    getElement("caption").textContent = this.#decoder ? (this.#decoder.recording.captions[step] ?? "(ended)") : "";
    getElement("position").textContent = this.#decoder ? `step ${formatCount(step)} of ${formatCount(this.#lastStep)}` : "";
    getElement("rate").textContent = `${formatCount(Math.round(this.#rate))} steps/s`;
  }
}
