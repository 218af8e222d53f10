// Runs a WebAssembly module in a Web Worker, with the subset of WASI that an aoc worker uses.

/**
 * @typedef {object} ProcessOptions
 * @property {WebAssembly.Module} module
 * @property {string[]} args excluding the program name
 * @property {Record<string, string | number | boolean>} env
 * @property {Record<number, Uint8Array>} inputs the readable contents, by file descriptor
 */

/**
 * Runs options.module until it exits or signal is aborted.
 * @param {ProcessOptions} options
 * @param {AbortSignal} signal
 * @param {(fd: number, data: Uint8Array<ArrayBuffer>) => void} onWrite
 * @returns {Promise<void>}
 */
export function runModule(options, signal, onWrite) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const url = URL.createObjectURL(new Blob([`onmessage = (e) => (${runInWorker})(e.data)`], { type: "text/javascript" }));
    const worker = new Worker(url);
    /** @param {unknown} [error] */
    const finishWorker = (error) => {
      worker.terminate();
      URL.revokeObjectURL(url);
      if (error) reject(error);
      else resolve();
    };
    signal.addEventListener("abort", () => finishWorker(signal.reason));
    worker.onerror = (e) => finishWorker(new Error(e.message));
    worker.onmessage = (e) => (e.data ? onWrite(e.data.fd, e.data.data) : finishWorker());
    worker.postMessage(options);
  });
}

/**
 * The worker receives only the source text of this function, so it must not refer to the enclosing scope.
 * @param {ProcessOptions} options
 */
async function runInWorker({ module, args, env, inputs }) {
  const [OK, BAD_FILE, NOT_SUPPORTED, STDERR] = [0, 8, 52, 2];
  const EXIT = Symbol("exit");
  /** @type {WebAssembly.Memory} */
  let memory;
  const getView = () => new DataView(memory.buffer);
  /** @type {(address: number, length: number) => Uint8Array<ArrayBuffer>} */
  const getBytes = (address, length) => new Uint8Array(memory.buffer, address >>> 0, length);
  /** @type {(address: number, n: number) => number} returns OK */
  const storeUint32 = (address, n) => (getView().setUint32(address >>> 0, n, true), OK);
  /** @type {(address: number) => number} */
  const loadUint32 = (address) => getView().getUint32(address >>> 0, true);
  /** @type {(vectors: number, count: number) => Uint8Array<ArrayBuffer>[]} each vector is an address and a length */
  const getBuffers = (vectors, count) => Array.from({ length: count }, (_, i) => getBytes(loadUint32(vectors + 8 * i), loadUint32(vectors + 8 * i + 4)));
  const getTimeNanos = () => BigInt(Math.round((performance.timeOrigin + performance.now()) * 1000)) * 1000n;

  // One message per write would dominate the run time, so writes after the first 1000 are batched for 50 ms.
  /** @type {Map<number, number[]>} */
  const pendingWrites = new Map();
  let [writeCount, flushedAt] = [0, 0];
  const flushWrites = () => {
    for (const [fd, data] of pendingWrites) postMessage({ fd, data: Uint8Array.from(data) });
    pendingWrites.clear();
    flushedAt = performance.now();
  };
  /** @type {(fd: number, data: Uint8Array) => void} */
  const bufferWrite = (fd, data) => {
    const pending = pendingWrites.get(fd) ?? [];
    for (const byte of data) pending.push(byte);
    pendingWrites.set(fd, pending);
    if (writeCount++ < 1000 || performance.now() - flushedAt > 50) flushWrites();
  };

  /** @param {string[]} texts the arguments or the environment */
  const createStringList = (texts) => {
    const entries = texts.map((text) => new TextEncoder().encode(text + "\0"));
    /** @type {(count: number, size: number) => number} */
    const storeSizes = (count, size) => storeUint32(count, entries.length) + storeUint32(size, entries.reduce((sum, entry) => sum + entry.length, 0));
    /** @type {(pointers: number, address: number) => number} */
    const storeEntries = (pointers, address) => {
      for (const [i, entry] of entries.entries()) {
        storeUint32(pointers + 4 * i, address);
        getBytes(address, entry.length).set(entry);
        address += entry.length;
      }
      return OK;
    };
    return { storeSizes, storeEntries };
  };

  const argList = createStringList(["day", ...args]);
  const envList = createStringList(Object.entries(env).map(([name, value]) => `${name}=${value}`));

  /** @type {Record<string, (...args: any[]) => number>} */
  const syscalls = {
    args_sizes_get: argList.storeSizes,
    args_get: argList.storeEntries,
    environ_sizes_get: envList.storeSizes,
    environ_get: envList.storeEntries,
    fd_prestat_get: () => BAD_FILE, // no preopened directories
    fd_fdstat_get: (_fd, address) => (getBytes(address, 24).fill(0), OK),
    fd_close: () => OK,
    sched_yield: () => OK,
    random_get: (address, length) => (getBytes(address, length).set(crypto.getRandomValues(new Uint8Array(length))), OK),
    clock_time_get: (_clock, _precision, address) => (getView().setBigUint64(address >>> 0, getTimeNanos(), true), OK),
    fd_read(fd, vectors, count, result) {
      const [destination] = getBuffers(vectors, count);
      const data = (inputs[fd] ?? new Uint8Array()).subarray(0, destination.length);
      destination.set(data);
      inputs[fd] = inputs[fd]?.subarray(data.length);
      return storeUint32(result, data.length);
    },
    fd_write(fd, vectors, count, result) {
      const chunks = getBuffers(vectors, count);
      for (const chunk of chunks) bufferWrite(fd, chunk);
      return storeUint32(result, chunks.reduce((sum, chunk) => sum + chunk.length, 0));
    },
    // Go calls this only to sleep; the timeout is in the first subscription.
    poll_oneoff(subscriptions, _events, _count, result) {
      flushWrites();
      const end = getTimeNanos() + getView().getBigUint64((subscriptions >>> 0) + 24, true);
      while (getTimeNanos() < end); // busy-wait, because an imported function cannot await
      return storeUint32(result, 0);
    },
    proc_exit() {
      throw EXIT;
    },
  };

  try {
    const wasi = new Proxy(syscalls, { get: (_, name) => syscalls[String(name)] ?? (() => NOT_SUPPORTED) });
    const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: wasi });
    memory = /** @type {WebAssembly.Memory} */ (exports.memory);
    /** @type {() => void} */ (exports._start)();
  } catch (error) {
    // A trap, or an overflow of the browser's stack by recursion within the standard library.
    if (error !== EXIT) bufferWrite(STDERR, new TextEncoder().encode(`\nfatal error: ${error}\n`));
  }
  flushWrites();
  postMessage(null);
}
