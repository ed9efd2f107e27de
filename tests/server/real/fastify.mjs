import Fastify from 'fastify';

const app = Fastify();
app.get('/health', async () => 'ok');
app.get('/export', async function buildExport() {
  for (const end = Date.now() + 40; Date.now() < end;);
  return 'done';
});
await app.listen({ port: 0 });
