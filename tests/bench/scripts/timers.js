// Like the scripts beside it, this logs one line: nanoseconds a callback.
const COUNT = 100_000, start = performance.now();
let fired = 0;
function fire() {
  if (++fired === COUNT) console.log((performance.now() - start) * 1e6 / COUNT);
}
for (let i = 0; i < COUNT; i++) setTimeout(fire, 1);
