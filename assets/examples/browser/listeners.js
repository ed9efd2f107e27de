// A real click against a scripted one.
function first() {
  console.log('first');
  queueMicrotask(function microtask() {
    console.log('  its microtask');
  });
}
function second() {
  console.log('second');
}
button.addEventListener('click', first);
button.addEventListener('click', second);
button.click();
