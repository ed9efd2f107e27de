// An error prints under the name that it has been given since it was made.
const { inspect } = require('node:util');
const show = (error) => console.log(inspect(error).replace(/\n +at .*?( \{)?$/gm, '$1'));
class Invalid extends Error {
  constructor(message) { super(message); this.name = 'Invalid'; this.field = 'age'; }
}
class Plain extends TypeError {}
show(new Invalid('too young'));
show(new Plain('kept its name'));
show(Object.assign(new RangeError(), { name: 'Renamed' }));
