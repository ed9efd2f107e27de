// A route for each thing that can make a server slow.
const { pbkdf2, pbkdf2Sync } = require('node:crypto');
const http = require('node:http');

const large = `[${'{"id":1,"name":"a row"},'.repeat(100000)}0]`;
const upstream = http.createServer((request, response) => setTimeout(() => response.end(), 200));

function addUp(response) {
  let sum = 0;
  for (let i = 0; i < 3e7; i++) sum = (sum * 31 + i) | 0;
  response.end(`${sum}`);
}

function readReport(response) {
  response.end(`${JSON.parse(large).length}`);
}

function checkPassword(response) {
  response.end(pbkdf2Sync('secret', 'salt', 100000, 64, 'sha512'));
}

function validate(response) {
  response.end(`${/^(a+)+$/.test(`${'a'.repeat(23)}!`)}`);
}

function countDown(response, left = 1e6) {
  if (left === 0) response.end();
  else process.nextTick(countDown, response, left - 1);
}

const routes = {
  '/loop': addUp,
  '/json': readReport,
  '/password': checkPassword,
  '/regexp': validate,
  '/ticks': (response) => countDown(response),
  '/pool': (response) => pbkdf2('secret', 'salt', 50000, 64, 'sha512', (error, key) => response.end(key)),
  '/upstream': (response) => http.get({ host: '127.0.0.1', port: upstream.address().port }, (answer) => answer.pipe(response)),
  '/health': (response) => response.end('ok'),
  '/drop': (response) => response.destroy(),
  '/never': () => {},
  async '/echo'(response, request) {
    const body = Buffer.concat(await request.toArray()).toString();
    console.log(request.method, request.headers['content-type'], request.headers['x-token'], body);
    response.end();
  },
};
const missing = (response) => response.writeHead(404).end();

http.createServer((request, response) => (routes[request.url] ?? missing)(response, request))
  .listen(0, '127.0.0.1', () => upstream.listen(0, '127.0.0.1'));
