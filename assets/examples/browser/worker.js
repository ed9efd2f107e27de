// A worker has a thread and a loop of its own.
const source = `onmessage = ({ data }) => {
  const end = performance.now() + data;
  while (performance.now() < end);
  postMessage('worked for ' + data + ' ms');
};`;
const worker = new Worker(URL.createObjectURL(new Blob([source])));

const pulse = setInterval(() => console.log('the page is free'), 200);
worker.onmessage = function done({ data }) {
  console.log(data);
  clearInterval(pulse);
};
worker.postMessage(900);
