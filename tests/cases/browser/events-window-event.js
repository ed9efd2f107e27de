// `event` is the event being dispatched, and a script may still take the name for itself.
addEventListener('inner', () => console.log(event.type));
addEventListener('outer', () => {
  dispatchEvent(new Event('inner'));
  console.log(event.type);
  queueMicrotask(() => console.log('later', window.event));
});
dispatchEvent(new Event('outer'));
setTimeout(() => {
  event = 'mine';
  console.log(event);
});
