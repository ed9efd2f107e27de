// A later key overtakes an overdue timer.
document.onkeydown = function onKey() {
  console.log('key, pressed at 600 ms');
};

setTimeout(function overdue() {
  console.log('timer, due at 300 ms');
}, 300);

setTimeout(function busy() {
  console.log('busy from 200 to 1000 ms');
  while (performance.now() < 1000);
}, 200);
