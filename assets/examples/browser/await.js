// Each await comes back as a microtask.
async function swim(lane) {
  console.log(lane, 'out');
  await null;
  console.log(lane, 'back');
}

swim('left');
swim('right');
console.log('whistle');
