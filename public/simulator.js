import init, { answer } from "/pkg/capo-simulator.js";

// Not awaited here: the request would arrive before there is a handler for it.
const ready = init();
self.onmessage = ({ data }) => ready.then(() => answer(data));

// The page hears of a worker's errors, but not of its rejected promises.
self.onunhandledrejection = ({ reason }) => reportError(reason);
