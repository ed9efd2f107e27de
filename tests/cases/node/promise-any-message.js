// The error that Promise.any makes has a message, and one that a script makes has only its own.
Promise.any([Promise.reject(1), Promise.reject(2)]).catch((error) => {
  console.log(error.message, String(error), error.errors, error instanceof AggregateError);
  console.log(error);
});
(async () => {
  try {
    await Promise.any([]);
  } catch (error) {
    console.log(error.name, error.message);
  }
})();
class Several extends AggregateError {}
for (const error of [new AggregateError([]), new AggregateError([], 'mine'), new Several([1])]) {
  console.log(JSON.stringify(error.message), String(error), Object.keys(error));
}
