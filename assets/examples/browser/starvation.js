// A chain of microtasks holds back timers, input and frames.
setTimeout(function timer() {
  console.log('at last');
});

let left = 5000;
queueMicrotask(function again() {
  if (--left > 0) queueMicrotask(again);
});
