/* throw() on a generator that delegates to an iterator with no throw method fails a tick early.
url = "https://tc39.es/ecma262/2025/#sec-%asyncfromsynciteratorprototype%.throw"
step = ""
rule = "promise-ticks"
features = ["async-generators"]
[seen."async-generators/throw-into-a-delegated-array"]
webkit = { log = ["caught", "thrown"], times = 100 }
*/

step(
  "ecma262/js/async-iteration.js",
  "CreateAsyncFromSyncIterator",
  "3",
  (iterator, syncIteratorRecord) => {
    if (GetMethod(syncIteratorRecord.iterator, "throw") === undefined) {
      iterator.throw = () => {
        IteratorClose(syncIteratorRecord, false);
        throw new TypeError("The iterator does not have a throw method");
      };
    }
    asWritten();
  },
);
