// What a worker does not catch is fired at the Worker, and then at the window, without the error.
const worker = new Worker(URL.createObjectURL(new Blob(['postMessage(1);\nthrow new Error("fault");'])));
worker.onmessage = ({ data }) => console.log('message', data);
worker.onerror = (event) => console.log('worker', event.message, event.lineno, event.error);
onerror = (message, file, line, column, error) => { console.log('window', message, error); return true; };
