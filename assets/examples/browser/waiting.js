// A timer waits outside the queues.
setTimeout(function kettle() {
  console.log('kettle, 90 ms');
}, 90);

setTimeout(function toast() {
  console.log('toast, 40 ms');
}, 40);
