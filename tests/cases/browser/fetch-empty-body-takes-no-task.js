// A body is read in a task, unless there is none.
new Response('text').text().then(console.log);
new Response().text().then((text) => console.log('empty', text.length));
queueMicrotask(() => console.log('microtask'));
