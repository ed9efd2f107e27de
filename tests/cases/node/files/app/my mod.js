module.exports = 'my mod.js';
