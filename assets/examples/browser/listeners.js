// A real click against a scripted one.
button.textContent = 'Click me';
for (const name of ['first', 'second']) {
  button.addEventListener('click', function listener(event) {
    console.log(name, event.isTrusted ? 'real' : 'scripted');
    queueMicrotask(() => console.log('  its microtask'));
  });
}
button.click();
