// Each way that an XMLHttpRequest can end.
const attempt = (f) => { try { return f(); } catch (error) { return error.name; } };
const json = URL.createObjectURL(new Blob(['{"a":1}'], { type: 'application/json' }));
function run(url, prepare = () => {}, isAsync = true) {
  const request = new XMLHttpRequest(), heard = [];
  for (const type of ['readystatechange', 'loadstart', 'progress', 'load', 'error', 'abort', 'loadend']) {
    request.addEventListener(type, (e) => heard.push(type === 'readystatechange' ? request.readyState : `${type}:${e.loaded}`));
  }
  const ended = new Promise((done) => { request.onloadend = done; });
  request.open('get', url, isAsync);
  request.send();
  heard.push('sent');
  prepare(request);
  return ended.then(() => console.log(heard.join(' '), '|', request.readyState, request.status, JSON.stringify(request.response), request.getResponseHeader('Content-Type')));
}
(async () => {
  await run(json);
  await run(json, (request) => { request.responseType = 'json'; });
  await run('data:,{', (request) => { request.responseType = 'json'; });
  await run('data:,');
  await run('data:a');
  await run(json, (request) => request.abort());
  await run(json, (request) => { request.onreadystatechange = () => request.readyState === 2 && request.abort(); });
  await run(json, undefined, false);
  const fresh = () => new XMLHttpRequest();
  console.log([() => fresh().send(), () => fresh().open('a b', '/'), () => fresh().open('GET', 'http://'), () => fresh().setRequestHeader('a', 'b'),
    () => Object.assign(fresh(), { responseType: 'json' }).responseText, () => Object.assign(fresh(), { responseType: 'x' }).responseType, () => fresh().getAllResponseHeaders()].map(attempt).join());
})();
