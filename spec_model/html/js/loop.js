// $loop: any task source, and tasks that are not runnable. No web API reaches these simply.

const { host, pack, uses } = realm;

realm.define("$loop", {
  queueTask(source, callback, doc) {
    uses("task-sources");
    if (typeof callback !== "function") throw realm.error(TypeError, "Not a function");
    const name = doc === undefined || doc === null ? null : pack(`${doc}`);
    host("queue_task", pack(`${source}`), () => void callback(), name);
  },
  setFullyActive(doc, fullyActive) {
    uses("runnable");
    host("set_fully_active", pack(`${doc}`), realm.isTruthy(fullyActive));
  },
});
