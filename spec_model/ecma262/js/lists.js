// The standard's Lists. They inherit nothing, so no script can patch how they work.

class List {
  length = 0;

  static from(array) {
    const list = new List();
    for (let i = 0; i < array.length; i++) list.append(array[i]);
    return list;
  }

  append(item) {
    this[this.length++] = item;
  }

  removeLast() {
    return this[--this.length];
  }

  find(test) {
    for (let i = 0; i < this.length; i++) if (test(this[i])) return this[i];
  }

  contains(item) {
    return this.find((each) => each === item) !== undefined;
  }

  sortedBy(keyOf) {
    const sorted = List.from(this);
    for (let i = 1; i < this.length; i++) {
      let j = i;
      for (; j && keyOf(sorted[j - 1]) > keyOf(this[i]); j--) sorted[j] = sorted[j - 1];
      sorted[j] = this[i];
    }
    return sorted;
  }

  [Symbol.iterator]() {
    let i = 0;
    return { __proto__: null, next: () => ({ done: i >= this.length, value: this[i++] }) };
  }
}
realm.primordials.setPrototypeOf(List.prototype, null);

return { List };
