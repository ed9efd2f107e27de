// In an idle callback, yield() continues at background priority.
requestIdleCallback(async () => {
  scheduler.postTask(() => console.log('background task'), { priority: 'background' });
  scheduler.postTask(() => console.log('visible task'));
  await scheduler.yield();
  console.log('continuation');
});
