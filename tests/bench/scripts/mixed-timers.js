// The benchmark defines COUNT, and times the whole process.
let fired = 0;
function fire() {
  if (++fired === COUNT) console.log(fired);
}
for (let i = 0; i < COUNT; i++) setTimeout(fire, i % 37);
