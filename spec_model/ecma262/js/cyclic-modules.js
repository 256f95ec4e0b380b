// Linking and evaluating a graph of modules, from ECMA-262 (2025 edition), section 16.2.1.6.
//
// Steps that only assert are left out. `undefined` stands for empty and for unset.

const { Promise, NewPromiseCapability, PerformPromiseThen } =
  realm.require("ecma262/js/promise.js");
const { List } = realm.require("ecma262/js/lists.js");
const { GetImportedModule, LoadRequestedModules } = realm.require("ecma262/js/module-loading.js");
const { caught, throwing } = realm;

const min = (a, b) => (a < b ? a : b);

/** https://tc39.es/ecma262/2025/#sec-cyclic-module-records */
class CyclicModule {
  isCyclic = true;
  Environment;
  Namespace;
  HostDefined;
  Status = "new";
  EvaluationError;
  DFSIndex;
  DFSAncestorIndex;
  RequestedModules = new List();
  LoadedModules = new List();
  CycleRoot;
  HasTLA = false;
  AsyncEvaluationOrder;
  TopLevelCapability;
  AsyncParentModules = new List();
  PendingAsyncDependencies;

  LoadRequestedModules(hostDefined) {
    return LoadRequestedModules(this, hostDefined);
  }
  Link() {
    Link(this);
  }
  Evaluate() {
    return Evaluate(this);
  }
}

/** https://tc39.es/ecma262/2025/#sec-moduledeclarationlinking */
function Link(module) {
  // 2.
  const stack = new List();
  try {
    // 3.
    InnerModuleLinking(module, stack, 0);
  } catch (error) {
    // 4. Linking can be tried again.
    for (const m of stack) m.Status = "unlinked";
    throw caught(error);
  }
}

/** https://tc39.es/ecma262/2025/#sec-InnerModuleLinking */
function InnerModuleLinking(module, stack, index) {
  // 1.
  if (!module.isCyclic) {
    module.Link();
    return index;
  }
  // 2.
  if (module.Status !== "unlinked") return index;
  // 4.
  module.Status = "linking";
  // 5-7.
  module.DFSIndex = module.DFSAncestorIndex = index++;
  // 8.
  stack.append(module);
  // 9.
  for (const request of module.RequestedModules) {
    // 9.a-b.
    const requiredModule = GetImportedModule(module, request);
    index = InnerModuleLinking(requiredModule, stack, index);
    // 9.c. The two are in one cycle.
    if (requiredModule.isCyclic && requiredModule.Status === "linking") {
      module.DFSAncestorIndex = min(module.DFSAncestorIndex, requiredModule.DFSAncestorIndex);
    }
  }
  // 10.
  module.InitializeEnvironment();
  // 13. The modules of a cycle become linked together.
  if (module.DFSAncestorIndex === module.DFSIndex) {
    let requiredModule;
    do {
      requiredModule = stack.removeLast();
      requiredModule.Status = "linked";
    } while (requiredModule !== module);
  }
  // 14.
  return index;
}

const hasBeenEvaluated = ({ Status }) => Status === "evaluating-async" || Status === "evaluated";

/** https://tc39.es/ecma262/2025/#sec-moduleevaluation */
function Evaluate(module) {
  // 3. A module whose evaluation threw at once has no root, and stands for itself.
  if (hasBeenEvaluated(module)) module = module.CycleRoot ?? module;
  // 4.
  if (module.TopLevelCapability) return module.TopLevelCapability.promise;
  // 5.
  const stack = new List();
  // 6-7.
  const capability = (module.TopLevelCapability = NewPromiseCapability(Promise));
  try {
    // 8.
    InnerModuleEvaluation(module, stack, 0);
  } catch (error) {
    const result = { value: caught(error) };
    // 9.a.
    for (const m of stack) {
      m.Status = "evaluated";
      m.EvaluationError = result;
    }
    // 9.d, 11.
    capability.reject(error);
    return capability.promise;
  }
  // 10.c. Nothing in the graph is waiting.
  if (module.Status === "evaluated") capability.resolve(undefined);
  // 11.
  return capability.promise;
}

/** https://tc39.es/ecma262/2025/#sec-innermoduleevaluation */
function InnerModuleEvaluation(module, stack, index) {
  // 1. No module of another kind that the model has can fail or wait.
  if (!module.isCyclic) {
    module.Evaluate();
    return index;
  }
  // 2.
  if (hasBeenEvaluated(module)) {
    if (!module.EvaluationError) return index;
    throw throwing(module.EvaluationError.value);
  }
  // 3.
  if (module.Status === "evaluating") return index;
  // 5.
  module.Status = "evaluating";
  // 6-9.
  module.DFSIndex = module.DFSAncestorIndex = index++;
  module.PendingAsyncDependencies = 0;
  // 10.
  stack.append(module);
  // 11. Depth first, in the order of the imports. One that waits does not hold up the next.
  for (const request of module.RequestedModules) {
    // 11.a-b.
    let requiredModule = GetImportedModule(module, request);
    index = InnerModuleEvaluation(requiredModule, stack, index);
    // 11.c.
    if (!requiredModule.isCyclic) continue;
    if (requiredModule.Status === "evaluating") {
      // 11.c.iii.
      module.DFSAncestorIndex = min(module.DFSAncestorIndex, requiredModule.DFSAncestorIndex);
    } else {
      // 11.c.iv. To depend on a part of another cycle is to depend on all of it.
      requiredModule = requiredModule.CycleRoot;
      if (requiredModule.EvaluationError) throw throwing(requiredModule.EvaluationError.value);
    }
    // 11.c.v.
    if (typeof requiredModule.AsyncEvaluationOrder === "number") {
      module.PendingAsyncDependencies += 1;
      requiredModule.AsyncParentModules.append(module);
    }
  }
  if (module.PendingAsyncDependencies > 0 || module.HasTLA) {
    // 12.b.
    module.AsyncEvaluationOrder = IncrementModuleAsyncEvaluationCount();
    // 12.c.
    if (module.PendingAsyncDependencies === 0) ExecuteAsyncModule(module);
  } else {
    // 13.
    module.ExecuteModule();
  }
  // 16.
  if (module.DFSAncestorIndex === module.DFSIndex) {
    let requiredModule;
    do {
      requiredModule = stack.removeLast();
      const isDone = requiredModule.AsyncEvaluationOrder === undefined;
      requiredModule.Status = isDone ? "evaluated" : "evaluating-async";
      requiredModule.CycleRoot = module;
    } while (requiredModule !== module);
  }
  // 17.
  return index;
}

let moduleAsyncEvaluationCount = 0;
/** https://tc39.es/ecma262/2025/#sec-IncrementModuleAsyncEvaluationCount */
function IncrementModuleAsyncEvaluationCount() {
  // 1-4.
  return moduleAsyncEvaluationCount++;
}

/** https://tc39.es/ecma262/2025/#sec-execute-async-module */
function ExecuteAsyncModule(module) {
  // 3.
  const capability = NewPromiseCapability(Promise);
  // 4-5.
  const onFulfilled = () => void AsyncModuleExecutionFulfilled(module);
  // 6-7.
  const onRejected = (error) => void AsyncModuleExecutionRejected(module, error);
  // 8. So its importers go on one job after its body has ended.
  PerformPromiseThen(capability.promise, onFulfilled, onRejected);
  // 9.
  module.ExecuteModule(capability);
}

/** https://tc39.es/ecma262/2025/#sec-gather-available-ancestors */
function GatherAvailableAncestors(module, execList) {
  // 1.
  for (const m of module.AsyncParentModules) {
    // 1.a.
    if (execList.contains(m) || (m.CycleRoot ?? m).EvaluationError) continue;
    // 1.a.v.
    m.PendingAsyncDependencies -= 1;
    // 1.a.vi.
    if (m.PendingAsyncDependencies === 0) {
      execList.append(m);
      if (!m.HasTLA) GatherAvailableAncestors(m, execList);
    }
  }
}

/** https://tc39.es/ecma262/2025/#sec-async-module-execution-fulfilled */
function AsyncModuleExecutionFulfilled(module) {
  // 1. It has failed meanwhile.
  if (module.Status === "evaluated") return;
  // 5-6.
  module.AsyncEvaluationOrder = "done";
  module.Status = "evaluated";
  // 7.
  module.TopLevelCapability?.resolve(undefined);
  // 8-9.
  const execList = new List();
  GatherAvailableAncestors(module, execList);
  // 11. In the order in which they would have run, had nothing waited.
  const sortedExecList = execList.sortedBy((m) => m.AsyncEvaluationOrder);
  // 12. All in this one job.
  for (const m of sortedExecList) {
    // 12.a.
    if (m.Status === "evaluated") continue;
    // 12.b.
    if (m.HasTLA) {
      ExecuteAsyncModule(m);
      continue;
    }
    try {
      // 12.c.i.
      m.ExecuteModule();
    } catch (error) {
      // 12.c.ii.
      AsyncModuleExecutionRejected(m, caught(error));
      continue;
    }
    // 12.c.iii.
    m.AsyncEvaluationOrder = "done";
    m.Status = "evaluated";
    m.TopLevelCapability?.resolve(undefined);
  }
}

/** https://tc39.es/ecma262/2025/#sec-async-module-execution-rejected */
function AsyncModuleExecutionRejected(module, error) {
  // 1.
  if (module.Status === "evaluated") return;
  // 5-7.
  module.EvaluationError = { value: error };
  module.Status = "evaluated";
  module.AsyncEvaluationOrder = "done";
  // 10. Later text has moved this before step 9, and test262 asks for that order.
  module.TopLevelCapability?.reject(error);
  // 9.
  for (const m of module.AsyncParentModules) AsyncModuleExecutionRejected(m, error);
}

return { CyclicModule };
