// A WeakRef's target outlives the task's microtasks; runaway recursion is a RangeError; times are en-US.
const weak = new WeakRef({ alive: true });
queueMicrotask(() => console.log(weak.deref().alive));
try {
  (function dive() { dive(); })();
} catch (error) {
  console.log(error.name, error instanceof RangeError, error.constructor === RangeError, typeof InternalError);
}
for (const hour of [0, 9, 12, 15]) {
  const date = new Date(2025, 0, 5, hour, 4, 9);
  console.log(date.toLocaleTimeString(), date.toLocaleDateString(), date.toLocaleString('en-US'));
}
console.log(new Date(2025, 0, 5, 9).toLocaleTimeString([], { hour12: false }), new Date(NaN).toLocaleString());
