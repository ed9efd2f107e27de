const COUNT = 100_000, start = performance.now();
let ran = 0;
function link() {
  if (++ran < COUNT) setImmediate(link);
  else console.log((performance.now() - start) * 1e6 / COUNT);
}
setImmediate(link);
