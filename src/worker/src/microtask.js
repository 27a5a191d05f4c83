// Every Rust future is woken through `queueMicrotask`, and the runtime's own makes a native function for each callback.
// The bundle uses this one in its place.

const settled = Promise.resolve();

/** @param {() => void} callback */
export function queueMicrotask(callback) {
  void settled.then(callback);
}
