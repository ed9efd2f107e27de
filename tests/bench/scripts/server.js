// /N does N million steps of arithmetic. /stall blocks once, and prints the loop delay that Node saw.
const delay = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 1 });

function work(steps) {
  let sum = 0;
  for (let i = 0; i < steps; i++) sum = (sum * 31 + i) | 0;
  return sum;
}

const routes = {
  '/cpu': () => process.threadCpuUsage().user + process.threadCpuUsage().system,
  '/stall'() {
    delay.enable();
    setTimeout(() => {
      work(2e8);
      setTimeout(() => process.stdout.write(`${delay.max / 1e6}`, () => process.exit()), 100);
    }, 500);
  },
};
const server = require('node:http').createServer(({ url }, response) => {
  response.end(`${routes[url] ? routes[url]() : work(url.slice(1) * 1e6)}`);
});
server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }, () => console.log(server.address().port));
