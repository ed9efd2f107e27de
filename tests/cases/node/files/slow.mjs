console.log('slow starts', import.meta.main);
await new Promise((resolve) => setTimeout(resolve, 5));
export const answer = 42;
export default 'the default';
