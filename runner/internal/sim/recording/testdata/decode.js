// Runs the page's FrameDecoder under Node.js. It reads the recording and the module sources from
// stdin, and prints the frames that result from seeking forward and from seeking backward.

import { json } from "node:stream/consumers";

globalThis.OffscreenCanvas = class { getContext() { return null; } };
globalThis.ImageData = class {
  constructor(width, height) { this.data = new Uint8ClampedArray(4 * width * height); }
};

const input = await json(process.stdin);
const toModuleURL = (source) => `data:text/javascript;base64,${Buffer.from(source).toString("base64")}`;
const { FrameDecoder } = await import(toModuleURL(input.decoder.replace("aoc/dom.js", toModuleURL(input.dom))));
const decoder = new FrameDecoder(JSON.parse(input.recording));
const { width, height, steps, palette, captions, cursors, cursorPaletteIndexes } = decoder.recording;
const range = (length) => [...Array(length).keys()];

function decodeFrame(step) {
  decoder.seek(step);
  return {
    rows: range(height).map((y) => range(width).map((x) => decoder.getCellText(y * width + x))),
    cursor: decoder.getCursor() ? `${palette[cursorPaletteIndexes[step]].glyph} at ${cursors[step]}` : "",
    caption: captions[step],
  };
}

const forward = range(steps).map(decodeFrame);
const backward = range(steps).reverse().map(decodeFrame).reverse();
console.log(JSON.stringify({ forward, backward }));
