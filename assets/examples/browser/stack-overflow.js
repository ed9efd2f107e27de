// Recursion with no end overflows the stack. Queued work survives.
function dive() {
  return dive() + 1;
}

setTimeout(() => console.log('still alive'));
try {
  dive();
} catch (error) {
  console.log('caught', error.message);
}
