// postTask's promise is settled after the microtasks of its callback, which can still abort it.
scheduler.postTask(() => {
  Promise.resolve().then(() => {}).then(() => console.log('second tick'));
}).then(() => console.log('result'));
const controller = new TaskController();
scheduler.postTask(() => queueMicrotask(() => controller.abort()), { signal: controller.signal })
  .then(() => console.log('never'), (error) => console.log(error.name));
