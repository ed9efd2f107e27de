// Closing a port drops what it has yet to receive, but not what it has sent.
const a = new MessageChannel();
a.port1.onmessage = ({ data }) => { console.log(data); a.port1.close(); };
a.port2.postMessage('received');
a.port2.postMessage('dropped');
setTimeout(() => {
  const b = new MessageChannel();
  b.port1.onmessage = ({ data }) => console.log(data);
  b.port2.postMessage('sent before the close');
  b.port2.close();
  b.port2.postMessage('never');
}, 30);
