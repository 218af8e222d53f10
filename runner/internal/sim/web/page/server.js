// The HTTP and WebSocket transport to the server of aoc sim.

/** @import { Job, Transport } from "aoc/types.js" */

const DISCONNECTED_MESSAGE = `aoc sim has stopped. Start it again with --port ${location.port}, and this page reconnects.`;
const RETRY_INTERVAL = 500; // milliseconds

/** @type {Transport} */
export const serverTransport = {
  async listen(onCaseList, onDisconnect) {
    for (;;) {
      const socket = openSocket("changes");
      socket.onmessage = (e) => onCaseList(JSON.parse(e.data));
      await new Promise((resolve) => (socket.onclose = resolve));
      onDisconnect(DISCONNECTED_MESSAGE);
      await waitForServer();
    }
  },

  async readInput(caseName, signal) {
    const response = await sendRequest("input", { case: caseName }, { signal });
    return response.text();
  },

  run(job, { signal, stopSignal, onSnapshot, onProgress }) {
    return new Promise((resolve, reject) => {
      const socket = openSocket(`run?${new URLSearchParams(buildQuery(job))}`);
      const requestStop = () => socket.send("stop");
      signal.addEventListener("abort", () => socket.close());
      socket.onopen = () => {
        socket.send(job.input ?? "");
        if (stopSignal.aborted) requestStop();
        else stopSignal.addEventListener("abort", requestStop);
      };
      socket.onmessage = (e) => {
        const message = JSON.parse(e.data);
        if (message.progress) onProgress(message.progress);
        else if (message.status) resolve(message);
        else onSnapshot(message);
      };
      socket.onclose = () => reject(new Error(DISCONNECTED_MESSAGE));
    });
  },

  async save(job, options) {
    const response = await sendRequest("save", { ...buildQuery(job), ...options }, { method: "POST", body: job.input });
    return response.blob().catch(throwDisconnected);
  },
};

/** @param {string} path relative to the page */
const openSocket = (path) => new WebSocket(new URL(path, location.href.replace("http", "ws")));

/** Polls with fetch, because browsers delay reconnecting a failed WebSocket by up to a minute. */
async function waitForServer() {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, RETRY_INTERVAL));
    const response = await fetch("input", { method: "HEAD" }).catch(() => null);
    if (response?.ok) return;
  }
}

/** @param {Job} job */
function buildQuery(job) {
  const edited = job.input && { edited: job.replaced ? "replaced" : "" };
  return { case: job.case, part: String(job.part), variant: job.variant, ...edited };
}

/**
 * @param {string} path
 * @param {Record<string, string>} query
 * @param {RequestInit} options
 */
async function sendRequest(path, query, options) {
  const response = await fetch(`${path}?${new URLSearchParams(query)}`, options).catch(throwDisconnected);
  if (response.status === 403) throwDisconnected(); // the port now serves a different day
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @returns {never} */
function throwDisconnected() {
  throw new Error(DISCONNECTED_MESSAGE);
}
