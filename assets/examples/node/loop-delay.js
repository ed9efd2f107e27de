// p99 shows what the mean hides.
const delay = require('node:perf_hooks')
  .monitorEventLoopDelay({ resolution: 20 });
delay.enable();

const ms = (ns) => Math.round(ns / 1e6);
function report(title) {
  console.log(title, 'mean', ms(delay.mean),
    'p99', ms(delay.percentile(99)));
}
setTimeout(report, 400, 'idle:');
setTimeout(function block() {
  const end = Date.now() + 250;
  while (Date.now() < end);
}, 500);
setTimeout(report, 1000, 'blocked:');
