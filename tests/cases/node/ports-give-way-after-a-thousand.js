// A port takes all that was waiting in one visit, but one that feeds itself gives way after 1,000.
const { port1, port2 } = new MessageChannel();
let count = 0;
port1.on('message', () => {
  if (++count === 5000) port1.close();
  else if (count >= 2500) port2.postMessage(0);
});
for (let i = 0; i < 2500; i++) port2.postMessage(0);
setImmediate(function report() {
  console.log(count);
  if (count < 5000) setImmediate(report);
});
