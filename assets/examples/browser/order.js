// Script, then microtasks, then timer.
console.log('start');

setTimeout(function later() {
  console.log('timer');
}, 0);

async function save() {
  await null;
  console.log('saved');
}
save();
queueMicrotask(function tidy() {
  console.log('tidy');
});
