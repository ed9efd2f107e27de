// Ids stay good across thousands of timers, and one that is over clears nothing.
const fired = [], ids = [];
for (let i = 0; i < 3000; i++) ids.push(setTimeout((n) => fired.push(n), 0, i));
ids.forEach((id, i) => i % 511 !== 0 && clearTimeout(id));
let last;
for (let i = 0; i < 1500; i++) {
  clearTimeout(last);
  last = setTimeout(function () {
    'use strict';
    console.log('debounced', i, this === window, fired.join());
    const next = setTimeout(() => console.log('next'), 0);
    for (let id = ids[0]; id < next; id++) clearTimeout(id);
  }, 0);
}
