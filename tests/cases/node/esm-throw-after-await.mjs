// What a module throws after an await is uncaught.
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
setTimeout(() => console.log('timer'), 20);
await null;
throw new Error('late');
