// A measure starts from the latest mark of a name, until that name is cleared.
const from = (name) => {
  try {
    return performance.measure('span', name).startTime;
  } catch (error) {
    return error.name;
  }
};
for (const [name, startTime] of [['a', 1], ['b', 2], ['a', 3]]) performance.mark(name, { startTime });
performance.clearMeasures('a');
console.log(from('a'), from('b'), from('toString'));
performance.clearMarks('a');
console.log(from('a'), from('b'));
performance.clearMarks();
console.log(from('b'));
