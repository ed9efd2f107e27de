// A port's second message gets its task only once the first has been delivered.
// @chromium-only
const { port1, port2 } = new MessageChannel();
port1.onmessage = ({ data }) => console.log(data);
for (const data of ['first', 'second', 'third']) port2.postMessage(data);
setTimeout(() => {
  console.log('timer');
  setTimeout(() => console.log('nested timer'));
});
