// An entry keeps a copy of its detail, and refuses a time before the start.
const detail = { rows: 3 };
const mark = performance.mark('loaded', { startTime: 2, detail });
console.log(mark.detail === detail, mark instanceof PerformanceMark, mark.toJSON());
console.log(performance.measure('all', { start: 'loaded', duration: 1.25 }).toJSON());
try {
  performance.mark('early', { startTime: -1 });
} catch (error) {
  console.log(error.name);
}
