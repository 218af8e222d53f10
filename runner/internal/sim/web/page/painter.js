// Renders a frame on a canvas. The viewport and each face of the cube use the same code.

/** @import { FrameDecoder } from "aoc/decoder.js" */
/** @import { Edge, Highlights, Point } from "aoc/types.js" */

/**
 * The visible area: x and y are the grid position of its top left corner, zoom is in pixels per cell,
 * and width and height are in pixels.
 * @typedef {{x: number, y: number, zoom: number, width: number, height: number}} View
 */

const MIN_GRID_LINE_ZOOM = 7;
const MIN_GLYPH_ZOOM = 14;
const MIN_NAMED_NODE_SPACING = 55; // average pixels between nodes, below which names are hidden
const LABEL_HEIGHT = 20;
const LABEL_FONT = "13px system-ui, sans-serif";
const TEXT_COLOR = "#dbe2ef";
const LINK_COLOR = "#7786a3";
const HIGHLIGHT_COLOR = "#ff5df2";
const NODE_COLOR = "#56b4e9";

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} context
   * @param {FrameDecoder} decoder
   * @param {View} view
   */
  constructor(context, decoder, view) {
    this.context = context;
    this.decoder = decoder;
    this.recording = decoder.recording;
    this.view = view;
  }

  paintFrame() {
    const { context, decoder, recording, view } = this;
    const origin = this.#toPixel({ x: 0, y: 0 });
    context.imageSmoothingEnabled = view.zoom * devicePixelRatio < 1;
    context.drawImage(decoder.bitmap, origin.x, origin.y, recording.width * view.zoom, recording.height * view.zoom);
    context.lineCap = context.lineJoin = "round";
    if (view.zoom >= MIN_GRID_LINE_ZOOM) this.#paintGridLines();
    if (view.zoom >= MIN_GLYPH_ZOOM) this.#paintGlyphs();
    for (const edge of recording.edges) this.#paintEdge(edge);
    this.#paintShapes();
    this.#paintGraph();
    this.#paintTrail();
    const cursor = decoder.getCursor();
    const entry = recording.palette[recording.cursorPaletteIndexes[decoder.step]];
    context.fillStyle = context.strokeStyle = entry.color;
    if (cursor) this.#paintCursor(this.#toPixel(cursor), entry.glyph);
  }

  /** @param {Highlights} highlights */
  paintHighlights({ cells, marksCursor }) {
    const { context, recording } = this;
    const side = Math.max(this.view.zoom / recording.unit, 5);
    context.strokeStyle = HIGHLIGHT_COLOR;
    context.lineWidth = side > 8 ? 2 : 1;
    for (const { x, y } of cells) {
      const center = this.#toPixel({ x: (x - recording.x + 0.5) / recording.unit, y: (y - recording.y + 0.5) / recording.unit });
      context.strokeRect(center.x - side / 2, center.y - side / 2, side, side);
    }
    const cursor = this.decoder.getCursor();
    context.lineWidth = 2;
    if (cursor && marksCursor) this.#strokeCircle(this.#toPixel(cursor), Math.max(side, 18));
  }

  /** @param {Point} point in grid coordinates */
  #toPixel(point) {
    return { x: (point.x - this.view.x) * this.view.zoom, y: (point.y - this.view.y) * this.view.zoom };
  }

  #paintGridLines() {
    const { context } = this;
    const { x, y, zoom, width, height } = this.view;
    const gap = Math.min(zoom / 14, 3);
    context.fillStyle = this.recording.palette[0].color;
    for (let left = (Math.floor(x) - x) * zoom; left < width + gap; left += zoom) context.fillRect(left - gap / 2, 0, gap, height);
    for (let top = (Math.floor(y) - y) * zoom; top < height + gap; top += zoom) context.fillRect(0, top - gap / 2, width, gap);
  }

  /** Draws the glyph or heat value of each visible cell, unless the text is wider than the cell. */
  #paintGlyphs() {
    const { context, decoder, recording, view } = this;
    const textColors = recording.palette.map((entry) => getContrastColor(entry.color));
    const maxLength = Math.max(String(recording.heat?.low ?? 0).length, String(recording.heat?.high ?? 0).length);
    const fontSize = Math.max(view.zoom * Math.min(0.62, 1.4 / maxLength), 9);
    const charsPerCell = view.zoom / (0.62 * fontSize);
    setCenteredFont(context, `${fontSize}px ui-monospace, monospace`);
    const right = Math.min(view.x + view.width / view.zoom, recording.width);
    const bottom = Math.min(view.y + view.height / view.zoom, recording.height);
    for (let y = Math.max(Math.floor(view.y), 0); y < bottom; y++) {
      for (let x = Math.max(Math.floor(view.x), 0); x < right; x++) {
        const cell = y * recording.width + x;
        const text = decoder.getCellText(cell);
        if (decoder.grid[cell] === 0 || text.length > charsPerCell) continue;
        context.fillStyle = textColors[decoder.grid[cell]];
        context.fillText(text, (x + 0.5 - view.x) * view.zoom, (y + 0.54 - view.y) * view.zoom);
      }
    }
  }

  /** @param {Edge} edge */
  #paintEdge(edge) {
    const { context } = this;
    const from = this.#toPixel({ x: edge.x1, y: edge.y1 });
    const to = this.#toPixel({ x: edge.x2, y: edge.y2 });
    context.fillStyle = context.strokeStyle = edge.color;
    context.lineWidth = 3;
    this.#strokeLine(from, to);
    const left = { x: Math.sign(to.y - from.y), y: Math.sign(from.x - to.x) };
    setCenteredFont(context, "600 14px system-ui, sans-serif");
    if (left.x !== 0) context.textAlign = left.x > 0 ? "left" : "right";
    context.fillText(edge.label, (from.x + to.x) / 2 + 7 * left.x, (from.y + to.y) / 2 + 13 * left.y);
  }

  #paintShapes() {
    const { context } = this;
    const shapes = this.decoder.getVisibleShapes();
    context.lineWidth = 2;
    for (const shape of shapes) {
      const [from, to] = [this.#toPixel(shape.from), this.#toPixel(shape.to)];
      context.strokeStyle = this.recording.palette[shape.paletteIndex].color;
      if (shape.kind === "line") this.#strokeLine(from, to);
      if (shape.kind === "rect") context.strokeRect(from.x, from.y, Math.max(to.x - from.x, 1), Math.max(to.y - from.y, 1));
    }
    setCenteredFont(context, LABEL_FONT);
    for (const { kind, from, text } of shapes) {
      if (kind === "text" && text) this.#paintLabel(this.#toPixel(from), text, "transparent");
    }
  }

  /** Draws labels and arrows, or only dots and lines if the nodes are too dense at this zoom. */
  #paintGraph() {
    const { context } = this;
    const { graph } = this.recording;
    const { nodes, links } = this.decoder.getVisibleGraph();
    const showNames = graph.side * this.view.zoom >= MIN_NAMED_NODE_SPACING * Math.sqrt(graph.nodes.length);
    setCenteredFont(context, LABEL_FONT);
    context.lineWidth = showNames ? 1.5 : 1;
    context.strokeStyle = LINK_COLOR;
    for (const link of links) {
      const [from, to] = [graph.nodes[link.from], graph.nodes[link.to]];
      if (showNames) this.#paintArrow(this.#toPixel(from), this.#toPixel(to), this.#measureLabel(to.name));
      else this.#strokeLine(this.#toPixel(from), this.#toPixel(to));
    }
    context.fillStyle = NODE_COLOR;
    for (const node of nodes) {
      const center = this.#toPixel(node);
      if (showNames) this.#paintLabel(center, node.name, NODE_COLOR);
      else context.fillRect(center.x - 2, center.y - 2, 4, 4);
    }
  }

  /**
   * Draws an arrow that ends at the border of the target's label, or a loop if from equals to.
   * @param {Point} from
   * @param {Point} to
   * @param {number} labelWidth of the target
   */
  #paintArrow(from, to, labelWidth) {
    if (from.x === to.x && from.y === to.y) return this.#strokeCircle({ x: to.x, y: to.y - LABEL_HEIGHT * 0.7 }, 8);
    const angle = Math.atan2(from.y - to.y, from.x - to.x);
    const tip = offsetPolar(to, angle, Math.min(labelWidth / Math.abs(Math.cos(angle)), LABEL_HEIGHT / Math.abs(Math.sin(angle))) / 2 + 1);
    this.#strokeLine(from, tip);
    for (const spread of [-0.4, 0.4]) this.#strokeLine(tip, offsetPolar(tip, angle + spread, 9));
  }

  /** @param {string} text */
  #measureLabel(text) { return this.context.measureText(text).width + 10; }

  /**
   * @param {Point} center
   * @param {string} text
   * @param {string} borderColor
   */
  #paintLabel(center, text, borderColor) {
    const { context } = this;
    const width = this.#measureLabel(text);
    context.beginPath();
    context.roundRect(center.x - width / 2, center.y - LABEL_HEIGHT / 2, width, LABEL_HEIGHT, 5);
    context.fillStyle = this.recording.palette[0].color;
    context.fill();
    context.strokeStyle = borderColor;
    context.stroke();
    context.fillStyle = TEXT_COLOR;
    context.fillText(text, center.x, center.y + 1);
  }

  /** Connects recent cursor positions, fading with age. Non-adjacent positions are circled instead. */
  #paintTrail() {
    const { context, decoder, view } = this;
    const { trail, palette, cursorPaletteIndexes } = this.recording;
    for (let step = Math.max(1, decoder.step - trail + 1); step <= decoder.step; step++) {
      const [from, to] = [decoder.getCursor(step - 1), decoder.getCursor(step)];
      if (!from || !to) continue;
      const recency = 1 - (decoder.step - step) / trail;
      context.strokeStyle = palette[cursorPaletteIndexes[step]].color;
      context.globalAlpha = 0.1 + 0.75 * recency ** 1.5;
      context.lineWidth = Math.max(view.zoom * 0.2, 3) * (0.6 + 0.4 * recency);
      if (Math.hypot(to.x - from.x, to.y - from.y) < 1.5) {
        this.#strokeLine(this.#toPixel(from), this.#toPixel(to));
      } else {
        context.lineWidth /= 2;
        for (const end of [from, to]) this.#strokeCircle(this.#toPixel(end), Math.max(view.zoom * 0.26, 4));
      }
    }
    context.globalAlpha = 1;
  }

  /**
   * @param {Point} center
   * @param {string} glyph one of >v<^ for an arrowhead; any other draws a dot
   */
  #paintCursor(center, glyph) {
    const { context } = this;
    const facing = ">v<^".indexOf(glyph);
    const size = Math.max(this.view.zoom * 0.42, facing < 0 ? 3 : 7);
    context.save();
    context.translate(center.x, center.y);
    context.shadowColor = String(context.fillStyle);
    context.shadowBlur = 14;
    context.beginPath();
    if (facing < 0) {
      context.arc(0, 0, size, 0, 2 * Math.PI);
    } else {
      context.rotate((facing * Math.PI) / 2);
      context.fillStyle = "#fff";
      for (const [x, y] of [[1, 0], [-0.8, 0.85], [-0.4, 0], [-0.8, -0.85]]) context.lineTo(x * size, y * size);
      context.closePath();
      context.lineWidth = 3;
      context.stroke();
    }
    context.fill();
    context.restore();
  }

  /**
   * @param {Point} from
   * @param {Point} to
   */
  #strokeLine(from, to) {
    this.context.beginPath();
    this.context.moveTo(from.x, from.y);
    this.context.lineTo(to.x, to.y);
    this.context.stroke();
  }

  /**
   * @param {Point} center
   * @param {number} radius
   */
  #strokeCircle(center, radius) {
    this.context.beginPath();
    this.context.arc(center.x, center.y, radius, 0, 2 * Math.PI);
    this.context.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} font
 */
export function setCenteredFont(context, font) {
  context.font = font;
  context.textAlign = "center";
  context.textBaseline = "middle";
}

/** @param {string} background as #rrggbb */
function getContrastColor(background) {
  const [red, green, blue] = [1, 3, 5].map((offset) => parseInt(background.slice(offset, offset + 2), 16));
  return 0.299 * red + 0.587 * green + 0.114 * blue > 120 ? "#0d1320d0" : "#dbe2efd0";
}

/**
 * @param {Point} from
 * @param {number} angle in radians
 * @param {number} distance in pixels
 */
const offsetPolar = (from, angle, distance) => ({ x: from.x + distance * Math.cos(angle), y: from.y + distance * Math.sin(angle) });
