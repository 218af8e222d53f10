// The transport for a day embedded in the page as WebAssembly. The Go package inpage is its counterpart.

import { runModule } from "aoc/wasi.js";

/** @import { Transport } from "aoc/types.js" */
/** @import { ProcessOptions } from "aoc/wasi.js" */

/**
 * @typedef {object} Solver
 * @property {number} year
 * @property {number} day
 * @property {string} module
 * @property {string} wasm gzipped, then base64-encoded
 * @property {string[]} variants by part
 * @property {{name: string, text: string, params: Record<string, string> | null}[]} examples
 * @property {string} case
 * @property {number} part
 */

const [STDIN, STDOUT, STDERR, MESSAGES, JOB, WORKER_STDERR] = [0, 1, 2, 3, 4, 5];
const FIRST_SNAPSHOT_DELAY = 700; // milliseconds; the delay doubles after each partial snapshot
const MAX_STDERR_CHUNKS = 2000;

/**
 * @param {Solver} solver
 * @returns {Transport}
 */
export function createWasmTransport(solver) {
  const compiled = compileModule(solver.wasm);
  /** @param {string} name */
  const findExample = (name) => solver.examples.find((e) => e.name === name);

  return {
    listen: (onCaseList) => onCaseList({ cases: solver.examples.map((e) => e.name), case: solver.case, part: solver.part, problem: "" }),
    readInput: async (name) => findExample(name)?.text ?? "",

    async run(job, { signal, stopSignal, onSnapshot }) {
      const input = job.input ? (await job.input.text()).replace(/\n+$/, "") : (findExample(job.case)?.text ?? "");
      if (input === "") throw new Error("The input is empty: paste yours into the box.");
      const module = await compiled;
      const params = job.replaced ? null : findExample(job.case)?.params;
      const variant = solver.variants[job.part - 1];
      /** @type {ProcessOptions} describes the run to the Go package inpage */
      const run = {
        module,
        args: Object.entries(params ?? {}).flat(),
        env: { YEAR: solver.year, DAY: solver.day, PART: job.part, VARIANT: variant, MODULE: solver.module },
        inputs: { [STDIN]: new TextEncoder().encode(input) },
      };
      const jobMessage = await concatBytes([await callModule(run, { AOC_PAGE: "job" }, {}, signal)]);

      /** @type {Record<number, Uint8Array<ArrayBuffer>[]>} */
      const written = { [STDERR]: [], [MESSAGES]: [] };
      const options = { module, args: [], env: { AOC_WORKER: MESSAGES, AOC_JOB: JOB }, inputs: { [JOB]: jobMessage } };
      const running = runModule(options, AbortSignal.any([signal, stopSignal]), (fd, data) => {
        written[fd]?.push(data);
        if (written[STDERR].length > MAX_STDERR_CHUNKS) written[STDERR].shift();
      }).then(() => "ended", (error) => (stopSignal.aborted ? "stopped" : Promise.reject(error)));
      for (let delay = FIRST_SNAPSHOT_DELAY; ; delay *= 2) {
        const state = await Promise.race([running, new Promise((resolve) => setTimeout(resolve, delay, "running"))]);
        const outputs = { [MESSAGES]: await concatBytes(written[MESSAGES]), [WORKER_STDERR]: await concatBytes(written[STDERR]) };
        const snapshot = JSON.parse(await (await callModule(run, { AOC_PAGE: "snapshot", STATE: state }, outputs, signal)).text());
        if (snapshot.status) return snapshot;
        onSnapshot(snapshot);
      }
    },
  };
}

/** @param {string} base64 */
async function compileModule(base64) {
  const compressed = new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]);
  return WebAssembly.compile(await new Response(compressed.stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer());
}

/**
 * Runs the module in the mode that env.AOC_PAGE selects, and returns its stdout.
 * @param {ProcessOptions} run
 * @param {ProcessOptions["env"]} env added to those of run
 * @param {ProcessOptions["inputs"]} inputs added to those of run
 * @param {AbortSignal} signal
 */
async function callModule(run, env, inputs, signal) {
  const options = { ...run, env: { ...run.env, ...env }, inputs: { ...run.inputs, ...inputs } };
  /** @type {Uint8Array<ArrayBuffer>[]} */
  const stdoutChunks = [];
  await runModule(options, signal, (fd, data) => fd === STDOUT && stdoutChunks.push(data));
  return new Blob(stdoutChunks);
}

/** @param {BlobPart[]} parts */
const concatBytes = async (parts) => new Uint8Array(await new Blob(parts).arrayBuffer());
