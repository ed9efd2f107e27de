const COUNT = 100_000, { port1, port2 } = new MessageChannel(), start = performance.now();
port1.onmessage = ({ data }) => {
  if (data < COUNT) return port2.postMessage(data + 1);
  console.log((performance.now() - start) * 1e6 / COUNT);
  port1.close();
};
port2.postMessage(1);
