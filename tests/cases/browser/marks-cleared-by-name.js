// Marks that are cleared by name are gone from every way of finding them, and the rest keep their order.
const names = (list) => list.map((entry) => `${entry.name}@${entry.startTime}`).join(' ');
['a', 'b', 'a', 'c', 'd', 'e'].forEach((name, i) => performance.mark(name, { startTime: 10 - i }));
performance.measure('a', 'a', 'b');
console.log(names(performance.getEntriesByName('a')), '|', names(performance.getEntriesByName('a', 'mark')));
performance.clearMarks('a');
console.log(names(performance.getEntriesByName('a')));
try {
  performance.measure('late', 'a');
} catch (error) {
  console.log(error.name);
}
performance.mark('a', { startTime: 1 });
performance.clearMarks('c');
new PerformanceObserver((list) => console.log('buffered', names(list.getEntries())))
  .observe({ type: 'mark', buffered: true });
console.log(names(performance.getEntriesByType('mark')));
performance.clearMarks();
console.log(performance.getEntriesByName('b').length, names(performance.getEntriesByType('measure')));
