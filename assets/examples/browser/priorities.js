// Priorities, and cancelling.
function report() { console.log('report'); }
function search() { console.log('search'); }
function list() { console.log('list'); }
function spin() { console.log('spin'); }

const user = new TaskController();
scheduler.postTask(report, { priority: 'background' });
scheduler.postTask(search, { signal: user.signal })
  .catch(() => console.log('cancelled'));
scheduler.postTask(list);
scheduler.postTask(spin, { priority: 'user-blocking' });
user.abort();
