// A dev server on loopback, with a minified script and its source map. It prints its port.
import { createServer } from 'node:http';

const files = {
  '/': '<script src="assets/app.js"></script>',
  '/assets/app.js': 'function a(){for(const e=Date.now()+300;Date.now()<e;)for(let i=0;i<1e4;i++);}setTimeout(a,100)\n//# sourceMappingURL=app.js.map',
  '/assets/app.js.map': JSON.stringify({ version: 3, sources: ['../src/report.ts'], names: ['buildReport'], mappings: 'AAIA,SAASA,CAAC' }),
};
const server = createServer(({ url, socket }, response) => {
  if (url === '/hang-up') socket.end();
  else response.writeHead(url in files ? 200 : 500).end(files[url] ?? 'no');
});
server.listen(0, '127.0.0.1', () => console.log(server.address().port));
