// Array.fromAsync awaits as often as the loop that it stands for.
let ticks = 0;
(function count() { if (++ticks < 30) queueMicrotask(count); })();
const report = (result) => console.log(ticks, String(result));
Array.fromAsync([1, Promise.resolve(2)]).then(report);
Array.fromAsync({ length: 1, 0: 5 }).then(report);
Array.fromAsync((async function* () { yield 1; yield 2; })(), (x) => x * 2).then(report);
