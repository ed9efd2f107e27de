const COUNT = 500_000, start = performance.now();
let ran = 0;
function link() {
  if (++ran < COUNT) Promise.resolve().then(link);
  else console.log((performance.now() - start) * 1e6 / COUNT);
}
Promise.resolve().then(link);
