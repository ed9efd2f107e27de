// Half a surrogate pair is written as U+FFFD, and is escaped inside an object.
const [high, low] = '😀'.split('');
console.log(high, low + high, high + low, [low]);
console.log('%s|', high);
console.log('a😀'.split('').reverse().join(''));
