// In one poll phase the pool's callbacks come first, and then the ports, with what those posted.
const { port1, port2 } = new MessageChannel();
port1.on('message', (text) => console.log(text)).unref();
port2.postMessage('posted by the script');
for (const name of ['first', 'second']) {
  require('node:fs').stat(__filename, () => {
    console.log(name);
    setImmediate(() => console.log('immediate of', name));
    port2.postMessage(`posted by the ${name}`);
  });
  const end = Date.now() + 30;
  while (Date.now() < end);
}
