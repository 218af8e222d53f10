// The 2D viewport: fit, zoom, pan and follow. The reference of a comparison has a second canvas of the same size.

import { clamp, getElement, resetCanvas } from "aoc/dom.js";
import { Painter } from "aoc/painter.js";
import { describePosition } from "aoc/panels.js";
import { createPlaybackState } from "aoc/player.js";

/** @import { FrameDecoder } from "aoc/decoder.js" */
/** @import { Camera, Highlights, Point, Recording } from "aoc/types.js" */

const MARGIN = 30; // pixels; reserved for edge labels
const MAX_ZOOM = 96;
const FOLLOW_ZOOM = 10;
const MAX_FOLLOW_SPEED = 40; // pixels per frame during playback

export class Viewport {
  #canvas = getElement("picture", HTMLCanvasElement);
  /** @type {FrameDecoder | null} */
  #decoder = null;
  #referenceCanvas = getElement("reference-picture", HTMLCanvasElement);
  /** @type {FrameDecoder | null} */
  #referenceDecoder = null;
  #camera = createPlaybackState().camera;
  #followVelocity = { x: 0, y: 0 }; // in cells per frame
  /** @type {Map<number, Point>} the positions of pressed pointers, by pointerId */
  #activePointers = new Map();
  /** @type {{canvas: EventTarget | null, pixel: Point} | null} */
  #hover = null;
  #onChange;

  /** @param {() => void} onChange requests a repaint */
  constructor(onChange) {
    this.#onChange = onChange;
    new ResizeObserver(onChange).observe(this.#canvas);
    this.#bindPointer(this.#canvas);
    this.#bindPointer(this.#referenceCanvas);
    getElement("fit").onclick = () => this.#setMode("fit");
    getElement("zoom-in").onclick = () => this.#zoomBy(1.5);
    getElement("zoom-out").onclick = () => this.#zoomBy(1 / 1.5);
    getElement("follow").onclick = () => {
      if (this.#camera.mode !== "follow") this.#camera.zoom = Math.max(this.#camera.zoom, FOLLOW_ZOOM);
      this.#setMode(this.#camera.mode === "follow" ? "free" : "follow");
    };
  }

  /** @param {HTMLCanvasElement} canvas */
  #bindPointer(canvas) {
    canvas.onpointerdown = (e) => {
      canvas.setPointerCapture(e.pointerId);
      this.#activePointers.set(e.pointerId, getEventOffset(e));
      this.#handlePointer(e);
    };
    canvas.onpointermove = (e) => this.#handlePointer(e);
    canvas.onpointerup = canvas.onpointercancel = (e) => this.#activePointers.delete(e.pointerId);
    canvas.onpointerleave = () => {
      this.#hover = null;
      this.#onChange();
    };
    canvas.addEventListener("wheel", (e) => {
      e.preventDefault();
      this.#zoomBy(Math.exp(clamp(-e.deltaY * (e.ctrlKey ? 0.01 : 0.002), -0.5, 0.5)), getEventOffset(e));
    }, { passive: false });
    canvas.ondblclick = () => this.#setMode("fit");
  }

  /**
   * @param {FrameDecoder | null} decoder
   * @param {FrameDecoder | null} referenceDecoder
   * @param {Camera} camera updated in place; it keeps showing the same coordinates of the solution
   */
  load(decoder, referenceDecoder, camera) {
    this.#referenceDecoder = referenceDecoder;
    this.#decoder = decoder;
    this.#camera = Object.assign(camera, decoder && convertCamera(camera, decoder.recording));
    this.#setMode(camera.mode);
  }

  /** @param {Camera["mode"]} mode */
  #setMode(mode) {
    this.#camera.mode = mode;
    getElement("follow").ariaPressed = String(mode === "follow");
    this.#onChange();
  }

  /** @param {Point} pixel */
  #toGridPosition({ x, y }, { center, zoom } = this.#camera) {
    return { x: center.x + (x - this.#canvas.clientWidth / 2) / zoom, y: center.y + (y - this.#canvas.clientHeight / 2) / zoom };
  }

  /**
   * @param {number} factor
   * @param {Point} [pixel] the fixed point of the zoom
   */
  #zoomBy(factor, pixel = { x: this.#canvas.clientWidth / 2, y: this.#canvas.clientHeight / 2 }) {
    const before = this.#toGridPosition(pixel);
    this.#camera.zoom = clamp(this.#camera.zoom * factor, this.#computeFitZoom() / 2, MAX_ZOOM);
    const after = this.#toGridPosition(pixel);
    this.#camera.center = { x: this.#camera.center.x + before.x - after.x, y: this.#camera.center.y + before.y - after.y };
    this.#setMode(this.#camera.mode === "follow" ? "follow" : "free");
  }

  /**
   * One active pointer pans; two zoom by pinching.
   * @param {PointerEvent} e
   */
  #handlePointer(e) {
    const [from, to] = [this.#activePointers.get(e.pointerId), getEventOffset(e)];
    const other = [...this.#activePointers].find(([id]) => id !== e.pointerId)?.[1];
    this.#hover = { canvas: e.target, pixel: to };
    this.#onChange();
    if (!from || getDistance(from, to) === 0) return;
    this.#activePointers.set(e.pointerId, to);
    if (other) return this.#zoomBy(getDistance(to, other) / Math.max(getDistance(from, other), 1), other);
    this.panBy({ x: from.x - to.x, y: from.y - to.y });
  }

  /** @param {Point} pixels the offset to move the view by */
  panBy({ x, y }) {
    this.#camera.center = { x: this.#camera.center.x + x / this.#camera.zoom, y: this.#camera.center.y + y / this.#camera.zoom };
    this.#setMode("free");
  }

  /** Returns the area that contains both recordings, in the cells of the first. */
  #computeBounds() {
    const { x = 0, y = 0, unit = 1, width = 1, height = 1 } = this.#decoder?.recording ?? {};
    const other = this.#referenceDecoder?.recording ?? { x, y, unit, width, height };
    const corner = scalePoint({ x: other.x - x, y: other.y - y }, 1 / unit);
    const size = scalePoint({ x: other.width, y: other.height }, other.unit / unit);
    const [left, top] = [Math.min(corner.x, 0), Math.min(corner.y, 0)];
    return { left, top, width: Math.max(corner.x + size.x, width) - left, height: Math.max(corner.y + size.y, height) - top };
  }

  /** Rounds down to whole device pixels per cell if that loses under 15%, so that all cells have equal width. */
  #computeFitZoom() {
    const { width, height } = this.#computeBounds();
    const exactZoom = Math.min((this.#canvas.clientWidth - 2 * MARGIN) / width, (this.#canvas.clientHeight - 2 * MARGIN) / height);
    const integerZoom = Math.floor(exactZoom * devicePixelRatio) / devicePixelRatio;
    return clamp(integerZoom > 0.85 * exactZoom ? integerZoom : exactZoom, 0.01, MAX_ZOOM / 2);
  }

  /**
   * @param {FrameDecoder} decoder
   * @param {boolean} isPlaying
   */
  #updateCamera(decoder, isPlaying) {
    const cursor = decoder.getCursor();
    if (this.#camera.mode === "fit") {
      const { left, top, width, height } = this.#computeBounds();
      this.#camera.center = { x: left + width / 2, y: top + height / 2 };
      this.#camera.zoom = this.#computeFitZoom();
    } else if (this.#camera.mode === "follow" && cursor) {
      const { center } = this.#camera;
      const offset = { x: cursor.x - center.x, y: cursor.y - center.y };
      this.#followVelocity = isPlaying ? this.#smoothVelocity(offset) : { x: 0, y: 0 };
      const velocity = isPlaying ? this.#followVelocity : this.#easeVelocity(offset);
      this.#camera.center = { x: center.x + velocity.x, y: center.y + velocity.y };
      if (getDistance(this.#camera.center, cursor) * this.#camera.zoom > 0.5) this.#onChange();
    }
  }

  /**
   * Returns the velocity during playback. It changes gradually, because the cursor may jump in every frame.
   * @param {Point} offset from the center to the cursor
   */
  #smoothVelocity(offset) {
    const target = scalePoint(offset, Math.min(0.08, MAX_FOLLOW_SPEED / this.#camera.zoom / Math.hypot(offset.x, offset.y)));
    const current = this.#followVelocity;
    return { x: current.x + (target.x - current.x) * 0.2, y: current.y + (target.y - current.y) * 0.2 };
  }

  /**
   * Returns the velocity while paused. It brings the cursor into view at once, and then centers it.
   * @param {Point} offset from the center to the cursor
   */
  #easeVelocity(offset) {
    const distance = Math.hypot(offset.x, offset.y) * this.#camera.zoom;
    const maxDistance = 0.35 * Math.min(this.#canvas.clientWidth, this.#canvas.clientHeight);
    return scalePoint(offset, distance < 1 ? 1 : Math.max(0.1, 1 - maxDistance / distance));
  }

  /**
   * @param {boolean} isPlaying
   * @param {Highlights | null} highlights
   */
  draw(isPlaying, highlights) {
    getElement("pointer").textContent = "";
    if (!this.#decoder) return void resetCanvas(this.#canvas);
    this.#updateCamera(this.#decoder, isPlaying);
    this.#paintCanvas(this.#canvas, this.#decoder, this.#camera, highlights);
    if (!this.#referenceDecoder) return;
    const camera = convertCamera(this.#camera, this.#referenceDecoder.recording);
    // After a difference, the reference's cursor may be far from the subject's.
    if (camera.mode === "follow" && !isPlaying) camera.center = this.#referenceDecoder.getCursor() ?? camera.center;
    this.#paintCanvas(this.#referenceCanvas, this.#referenceDecoder, camera, highlights);
  }

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {FrameDecoder} decoder
   * @param {Camera} camera
   * @param {Highlights | null} highlights
   */
  #paintCanvas(canvas, decoder, camera, highlights) {
    const view = { ...this.#toGridPosition({ x: 0, y: 0 }, camera), zoom: camera.zoom, width: canvas.clientWidth, height: canvas.clientHeight };
    const painter = new Painter(resetCanvas(canvas), decoder, view);
    painter.paintFrame();
    if (highlights) painter.paintHighlights(highlights);
    if (this.#hover?.canvas === canvas) getElement("pointer").textContent = describePosition(decoder, this.#toGridPosition(this.#hover.pixel, camera));
  }
}

/**
 * Returns camera in the cells of a recording.
 * @param {Camera} camera
 * @param {Recording} recording
 * @returns {Camera}
 */
function convertCamera({ mode, center, zoom, origin }, { x, y, unit }) {
  const offset = { x: origin.x - x + center.x * origin.unit, y: origin.y - y + center.y * origin.unit };
  return { mode, center: scalePoint(offset, 1 / unit), zoom: (zoom * unit) / origin.unit, origin: { x, y, unit } };
}

/**
 * @param {Point} point
 * @param {number} factor
 */
const scalePoint = ({ x, y }, factor) => ({ x: x * factor, y: y * factor });

/** @param {MouseEvent} e */
const getEventOffset = (e) => ({ x: e.offsetX, y: e.offsetY });

/**
 * @param {Point} a
 * @param {Point} b
 */
const getDistance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
