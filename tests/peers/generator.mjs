// Seeded random programs. A program logs a number wherever it runs, so its output is its order.
//
// A vocabulary is a list of [weight, make], where make(writer) returns one statement. It puts
// writer.block() wherever code may run, and that is filled with more statements.

export class Writer {
  #state;
  #labels = 0;
  #names = 0;
  depth = 0;
  // What the vocabulary has declared at the top of the program, by kind.
  declared = new Map();

  constructor(seed, vocabulary) {
    this.#state = Math.imul(seed, 0x9e3779b1) >>> 0;
    this.vocabulary = vocabulary;
    this.statementsLeft = 2 + this.below(this.pick([4, 10, 24]));
  }

  // A linear congruential generator, of which only the high bits are used.
  below(limit) {
    this.#state = (Math.imul(this.#state, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.#state / 2 ** 32) * limit);
  }

  chance(percent) {
    return this.below(100) < percent;
  }

  pick(choices) {
    return choices[this.below(choices.length)];
  }

  // Keeps some of the vocabulary, so that a program tries a few things against each other often.
  narrow(percent) {
    const kept = this.vocabulary.filter(() => this.chance(percent));
    if (kept.length) this.vocabulary = kept;
  }

  // A new variable of the whole program, with the code that gives its first value.
  declare(kind, value = 'undefined') {
    const name = `${kind}${this.#names++}`;
    this.declared.set(kind, [...(this.declared.get(kind) ?? []), { name, value }]);
    return name;
  }

  // One of that kind, which is declared if there is none, and sometimes if there is.
  some(kind, value) {
    const known = this.declared.get(kind);
    return known && this.chance(80) ? this.pick(known).name : this.declare(kind, value);
  }

  log(...values) {
    return `log(${[++this.#labels, ...values].join(', ')});`;
  }

  statement() {
    let mark = this.below(this.vocabulary.reduce((sum, [weight]) => sum + weight, 0));
    const [, make] = this.vocabulary.find(([weight]) => (mark -= weight) < 0);
    this.statementsLeft--;
    return make(this);
  }

  // At most four deep, so that no timer is clamped.
  block(...logged) {
    const lines = [this.log(...logged)];
    let count = this.depth === 0 ? 2 + this.below(6) : this.below(3);
    this.depth++;
    while (count-- > 0 && this.statementsLeft > 0 && this.depth <= 4) lines.push(this.statement());
    this.depth--;
    return lines.join('\n');
  }

  callback() {
    return `() => {\n${this.block()}\n}`;
  }

  // The declarations. Ask for them once all else is written.
  preamble() {
    return [...this.declared.values()].flat().map(({ name, value }) => `let ${name} = ${value};\n`).join('');
  }
}
