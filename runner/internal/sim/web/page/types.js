// Shared types. The Go structs of the same names document the fields of the JSON messages.

/**
 * @typedef {object} Recording
 * @property {number} x
 * @property {number} y
 * @property {number} width
 * @property {number} height
 * @property {number} unit
 * @property {string} about
 * @property {PaletteEntry[]} palette
 * @property {number} backgroundAlias
 * @property {{low: number, high: number, firstIndex: number, outlierIndex: number} | null} heat
 * @property {number} trail
 * @property {Edge[]} edges
 * @property {Face[]} faces
 * @property {Shape[]} shapes
 * @property {{nodes: (Point & {name: string})[], links: (StepRange & {from: number, to: number})[], side: number}} graph
 * @property {number} steps
 * @property {number} changes
 * @property {Point} writePosition
 * @property {string | null} ops
 * @property {string} truncationReason
 */

/**
 * The decoded op stream of a recording. Change i sets cells[i] to paletteIndexes[i], and to the heat value values[i] if
 * that is a heat entry. Step i consists of the first ends[i] changes, and its cursor is at cell cursors[i], or -1.
 * @typedef {object} DecodedOps
 * @property {Int32Array} cells
 * @property {Uint16Array} paletteIndexes
 * @property {Float64Array} values
 * @property {Int32Array} ends
 * @property {string[]} captions
 * @property {Int32Array} cursors
 * @property {Uint16Array} cursorPaletteIndexes
 * @property {{step: number, name: string}[]} events
 */

/** @typedef {Recording & DecodedOps} DecodedRecording */
/** @typedef {{begin: number, end: number}} StepRange */
/** @typedef {StepRange & {kind: "line" | "rect" | "text", from: Point, to: Point, paletteIndex: number, text?: string}} Shape */
/** @typedef {{glyph: string, name: string, color: string}} PaletteEntry */
/** @typedef {{x1: number, y1: number, x2: number, y2: number, label: string, color: string}} Edge */
/** @typedef {{x: number, y: number, side: number, right: number[], down: number[]}} Face */
/** @typedef {{x: number, y: number}} Point */

/**
 * @typedef {object} RunStatus
 * @property {string} words
 * @property {string} answer
 * @property {boolean} faulty
 * @property {string} problem
 * @property {number} line
 * @property {number} column
 */

/**
 * @typedef {object} RunRecording
 * @property {RunStatus | null} status
 * @property {Recording | null} recording
 * @property {Record<string, string> | null} params
 * @property {StepOutput[] | null} [output]
 * @property {string} [variant]
 * @property {string[] | null} [variants]
 * @property {Comparison | null} [comparison]
 */

/**
 * @typedef {object} Comparison
 * @property {RunRecording} reference
 * @property {string} summary
 * @property {number} steps
 * @property {boolean} comparesLastFrames
 * @property {StepRange[] | null} differences null if either run has no recording, like cells
 * @property {(StepRange & Point)[] | null} cells
 */

/** @typedef {{cells: Point[], marksCursor: boolean}} Highlights the differences at one step, in the solution's coordinates */

/** @typedef {{step: number, text: string}} StepOutput */
/** @typedef {{cases: string[], case: string, part: number, problem: string}} CaseList */

/**
 * The playback position and view for one part and input. It persists across reruns and reloads.
 * @typedef {object} PlaybackState
 * @property {number} position in steps; it may exceed the length of the current recording
 * @property {boolean} playing
 * @property {number | null} speed the slider's value; null until the user sets it
 * @property {string} eventKind the name of the events to navigate; empty for all
 * @property {Camera} camera
 */

/**
 * @typedef {object} Camera
 * @property {"fit" | "free" | "follow"} mode
 * @property {Point} center in the cells of a recording
 * @property {number} zoom in pixels per cell of that recording
 * @property {Point & {unit: number}} origin the fields of that recording that map its cells to the solution's coordinates
 */

/**
 * Runs the day. A method that fails throws an Error with a user-facing message.
 * @typedef {object} Transport
 * @property {(onCaseList: (caseList: CaseList) => void, onDisconnect: (message: string) => void) => void} listen
 *   calls onCaseList initially and after each change to the workspace
 * @property {(caseName: string, signal: AbortSignal) => Promise<string>} readInput
 * @property {(job: Job, options: RunOptions) => Promise<RunRecording>} run returns the final snapshot, which has a status
 * @property {(job: Job, options: SaveOptions) => Promise<Blob>} [save]
 *   exports a run as a file; if undefined, the download buttons are hidden
 */

/**
 * @typedef {object} RunOptions
 * @property {AbortSignal} signal cancels the run, which then has no result
 * @property {AbortSignal} stopSignal ends the part, whose result has the drawing so far
 * @property {(run: RunRecording) => void} onSnapshot receives partial snapshots
 * @property {(progress: string) => void} onProgress
 */

/**
 * @typedef {object} Job
 * @property {string} case empty if the day has no cases
 * @property {number} part
 * @property {string} variant empty for the default
 * @property {Blob | null} input overrides the text of the case
 * @property {boolean} replaced true if input is unrelated to the case, so that its parameters do not apply
 */

/**
 * @typedef {object} SaveOptions
 * @property {string} format a file extension, such as ".gif"
 * @property {string} size in pixels; empty for the default
 * @property {string} frames empty for the default
 */

export {};
