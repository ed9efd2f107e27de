// An async callback that aborts its own task is reported if it fails at once, but not if it fails later.
// @chromium-only
onunhandledrejection = (event) => {
  event.preventDefault();
  console.log('unhandled', event.reason);
};
for (const when of ['at once', 'later']) {
  const controller = new TaskController();
  scheduler.postTask(async () => {
    controller.abort();
    if (when === 'later') await new Promise((resolve) => setTimeout(resolve, 20));
    throw when;
  }, { signal: controller.signal }).catch((error) => console.log(error.name));
}
