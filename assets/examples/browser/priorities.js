// Priorities, and cancelling.
const post = (name, options) =>
  scheduler.postTask(() => console.log(name), options);

const search = new TaskController();
post('analytics', { priority: 'background' });
post('old search', { signal: search.signal })
  .catch(() => console.log('old search cancelled'));
post('results');
post('spinner', { priority: 'user-blocking' });
search.abort();
