// What an EventTarget's listener throws, or rejects with, is uncaught one tick later.
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
const target = new EventTarget();
target.addEventListener('go', () => { throw new Error('thrown'); });
target.addEventListener('go', async () => { throw new Error('rejected'); });
target.addEventListener('go', () => console.log('the last listener'));
target.dispatchEvent(new Event('go'));
console.log('dispatched');
