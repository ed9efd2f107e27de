// A port works after its transfer, and close() lets the task and its microtasks finish.
const source = `onmessage = ({ ports: [port] }) => {
  port.onmessage = ({ data }) => {
    close();
    postMessage(data);
    setTimeout(() => postMessage('never'));
    queueMicrotask(() => postMessage('microtask'));
  };
};`;
const worker = new Worker(URL.createObjectURL(new Blob([source])));
const { port1, port2 } = new MessageChannel();
worker.onmessage = ({ data }) => console.log(data);
port1.postMessage('sent before the transfer');
worker.postMessage(0, [port2]);
