// A zero timer and an immediate race.
setTimeout(function timer() {
  console.log('timer');
});
setImmediate(function immediate() {
  console.log('immediate');
});
