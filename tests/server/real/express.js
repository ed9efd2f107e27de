const app = require('express')();

app.get('/health', (request, response) => response.send('ok'));
app.get('/export', function buildExport(request, response) {
  for (const end = Date.now() + 40; Date.now() < end;);
  response.send('done');
});
app.listen(0, '127.0.0.1');
