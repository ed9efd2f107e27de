// A data: URL is answered by a task that is queued at once; a Blob is read from further away.
// @chromium-only
fetch('data:,').then(() => console.log('response'));
new Blob(['a']).text().then(() => console.log('blob'));
setTimeout(() => console.log('timer'));
