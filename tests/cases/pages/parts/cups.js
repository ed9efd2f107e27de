import size from 'size';
console.log('runs once');
export const cups = `2 ${size}`;
