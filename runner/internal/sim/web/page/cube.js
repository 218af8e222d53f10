// The 3D cube view. It rotates the cursor's face to the front unless the user drags it.

import { getElement, resetCanvas } from "aoc/dom.js";
import { Painter, setCenteredFont } from "aoc/painter.js";

/** @import { FrameDecoder } from "aoc/decoder.js" */
/** @import { Edge, Face, Point } from "aoc/types.js" */

/** @typedef {Point & {face: Face}} FacePosition a face and an offset from its center */

// The cube is tilted so that three faces are visible, and sways with the cursor's offset on its face.
const TILT_DEGREES = { x: -20, y: -24 };
const SWAY_DEGREES = 26;
const DEGREES_PER_PIXEL = 0.5;
const LABEL_INSET = 14; // pixels from an edge to its label

export class Cube {
  #element = getElement("cube");
  /** @type {FrameDecoder | null} */
  #decoder = null;
  /** @type {{face: Face, canvas: HTMLCanvasElement, orientation: DOMMatrix}[]} */
  #sides = [];
  /** @type {{rotation: DOMMatrix, face: Face | undefined} | null} set by dragging, with the cursor's face at that time */
  #manualRotation = null;
  /** @type {PointerEvent | null} the latest event of the pointer that is dragging */
  #dragEvent = null;

  constructor() {
    const container = getElement("cube-view");
    container.onpointerdown = (e) => {
      if (this.#dragEvent || e.button !== 0) return;
      container.setPointerCapture(e.pointerId);
      this.#setDragEvent(e);
    };
    container.onpointermove = (e) => this.#handleDrag(e);
    container.onpointerup = container.onpointercancel = (e) => {
      if (e.pointerId === this.#dragEvent?.pointerId) this.#setDragEvent(null);
    };
    container.ondblclick = () => {
      this.#manualRotation = null;
      this.draw();
    };
  }

  /** @param {PointerEvent | null} dragEvent */
  #setDragEvent(dragEvent) {
    // Start from the computed transform, because a CSS transition may be in progress.
    const rotation = new DOMMatrix(getComputedStyle(this.#element).transform);
    this.#manualRotation = { rotation, face: this.#findCursorPosition()?.face };
    this.#dragEvent = dragEvent;
    this.#element.classList.toggle("dragging", dragEvent !== null);
    this.draw();
  }

  /**
   * Rotates the cube like a trackball.
   * @param {PointerEvent} e
   */
  #handleDrag(e) {
    if (e.pointerId !== this.#dragEvent?.pointerId || !this.#manualRotation) return;
    const [x, y] = [e.clientX - this.#dragEvent.clientX, e.clientY - this.#dragEvent.clientY];
    this.#manualRotation.rotation.preMultiplySelf(new DOMMatrix().rotateAxisAngle(-y, x, 0, Math.hypot(x, y) * DEGREES_PER_PIXEL));
    this.#dragEvent = e;
    this.draw();
  }

  /** @param {FrameDecoder | null} decoder */
  load(decoder) {
    this.#decoder = decoder;
    this.#sides = (decoder?.recording.faces ?? []).map((face) => {
      const side = { face, canvas: document.createElement("canvas"), orientation: computeOrientation(face) };
      side.canvas.style.transform = `${side.orientation} translateZ(calc(var(--side) / 2))`;
      return side;
    });
    this.#element.replaceChildren(...this.#sides.map((side) => side.canvas));
    getElement("cube-view").hidden = this.#sides.length === 0;
  }

  draw() {
    const decoder = this.#decoder;
    if (!decoder || this.#sides.length === 0) return;
    const position = this.#findCursorPosition();
    // After a drag, the manual rotation persists until the cursor moves to another face.
    if (!this.#dragEvent && this.#manualRotation?.face !== position?.face) this.#manualRotation = null;
    const rotation = this.#manualRotation?.rotation ?? computeRotation(position);
    this.#element.style.transform = String(rotation);
    for (const { face, canvas, orientation } of this.#sides) {
      const [context, size] = [resetCanvas(canvas), canvas.clientWidth];
      context.fillStyle = decoder.recording.palette[0].color;
      context.fillRect(0, 0, size, size);
      new Painter(context, decoder, { x: face.x, y: face.y, zoom: size / face.side, width: size, height: size }).paintFrame();
      // Darken the face in proportion to its angle from the viewer.
      context.fillStyle = `rgb(0 0 0 / ${0.5 * (1 - Math.max(rotation.multiply(orientation).m33, 0))})`;
      context.fillRect(0, 0, size, size);
      context.lineWidth = 1;
      context.strokeStyle = "#93a1bb99";
      context.strokeRect(0, 0, size, size);
      for (const edge of decoder.recording.edges) paintEdgeLabel(context, edge, face, size);
    }
  }

  /**
   * Returns the cursor's position on the cube, or that of the previous step if the cursor is hidden.
   * @returns {FacePosition | undefined}
   */
  #findCursorPosition() {
    const cursor = this.#decoder?.getCursor() ?? this.#decoder?.getCursor(this.#decoder.step - 1);
    if (!cursor) return undefined;
    return this.#sides.map(({ face }) => ({ face, ...toFaceOffset(face, cursor) })).find(isOnFace);
  }
}

/**
 * Returns the offset of point from the center of face, in units of face.side.
 * @param {Face} face
 * @param {Point} point
 */
const toFaceOffset = (face, point) => ({ x: (point.x - face.x) / face.side - 0.5, y: (point.y - face.y) / face.side - 0.5 });

/** @param {Point} offset from the center of the face */
const isOnFace = ({ x, y }) => Math.abs(x) <= 0.5 && Math.abs(y) <= 0.5;

/**
 * Returns the rotation that shows position.face in front, oriented as in the viewport.
 * @param {FacePosition | undefined} position
 */
function computeRotation(position) {
  const { x = 0, y = 0 } = position ?? {};
  const tilt = new DOMMatrix().rotate(TILT_DEGREES.x + SWAY_DEGREES * y, 0, 0).rotate(0, TILT_DEGREES.y - SWAY_DEGREES * x, 0);
  return position ? tilt.multiply(computeOrientation(position.face).inverse()) : tilt;
}

/**
 * Draws the label of edge inside face, if edge is on its border.
 * @param {CanvasRenderingContext2D} context
 * @param {Edge} edge
 * @param {Face} face
 * @param {number} size of the face, in pixels
 */
function paintEdgeLabel(context, edge, face, size) {
  const midpoint = toFaceOffset(face, { x: (edge.x1 + edge.x2) / 2, y: (edge.y1 + edge.y2) / 2 });
  if (Math.max(Math.abs(midpoint.x), Math.abs(midpoint.y)) !== 0.5) return;
  const [x, y] = [midpoint.x, midpoint.y].map((offset) => size / 2 + offset * (size - 2 * LABEL_INSET));
  setCenteredFont(context, "700 17px system-ui, sans-serif");
  context.lineWidth = 4;
  context.strokeStyle = "#000c";
  context.strokeText(edge.label, x, y);
  context.fillStyle = edge.color;
  context.fillText(edge.label, x, y);
}

/**
 * Returns the rotation from the front of the cube to the face.
 * @param {Face} face
 */
function computeOrientation({ right: r, down: d }) {
  const normal = [r[1] * d[2] - r[2] * d[1], r[2] * d[0] - r[0] * d[2], r[0] * d[1] - r[1] * d[0]];
  return new DOMMatrix([...r, 0, ...d, 0, ...normal, 0, 0, 0, 0, 1]);
}
