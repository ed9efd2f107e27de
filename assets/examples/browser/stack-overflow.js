// Endless recursion overflows the stack.
function dive() {
  return dive() + 1;
}

setTimeout(() => console.log('still alive'));
try {
  dive();
} catch (error) {
  console.log('caught', error.message);
}
