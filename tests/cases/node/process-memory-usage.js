// Buffers lie outside the heap, and objects in it.
const megabytes = (after, before, name) => Math.round(Math.abs(after[name] - before[name]) / 2 ** 24) * 16;
const first = process.memoryUsage();
const buffer = Buffer.alloc(2 ** 26, 1);
const second = process.memoryUsage();
console.log(megabytes(second, first, 'heapUsed'), megabytes(second, first, 'arrayBuffers'), buffer[0]);
const rows = Array.from({ length: 2e5 }, (_, id) => ({ id }));
const third = process.memoryUsage();
console.log(third.heapUsed > second.heapUsed + 4e6, third.heapUsed <= third.heapTotal, rows.length);
console.log(Object.keys(third).join());
