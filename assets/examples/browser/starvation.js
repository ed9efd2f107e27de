// Microtasks hold everything else back.
setTimeout(function timer() {
  console.log('at last');
});

let left = 5000;
queueMicrotask(function again() {
  if (--left > 0) queueMicrotask(again);
});
