// monitorEventLoopDelay includes its resolution, and p99 shows what the mean hides.
const { monitorEventLoopDelay } = require('node:perf_hooks');
const delay = monitorEventLoopDelay({ resolution: 20 });
delay.enable();

function report(title) {
  const ms = (ns) => (ns / 1e6).toFixed(0);
  console.log(`${title}: mean ${ms(delay.mean)} ms, p99 ${ms(delay.percentile(99))} ms`);
}

setTimeout(report, 400, 'idle');
setTimeout(function block() {
  const end = Date.now() + 250;
  while (Date.now() < end);
}, 500);
setTimeout(report, 1000, 'one block');
