// The JavaScript half of bridge.py: wrappers for platform objects, and calls into the algorithms.
(function (realm) {
  "use strict";
  const { global, primordials } = realm;
  const { apply, create, defineProperty, getOwnPropertyDescriptor, getPrototypeOf } = primordials;
  const { DOMException, hasOwn, isArray, ownKeys, parse, setPrototypeOf, stringify } = primordials;

  const wrappers = { __proto__: null, 0: global };
  const handles = new WeakMap().set(global, 0);
  // The interface that each wrapper was made as, whatever a script does to its prototype.
  const brands = new WeakMap();
  const isPrototypeOf = primordials.uncurry(Object.prototype.isPrototypeOf);
  const interfaces = { __proto__: null };
  const interfaceNames = new Map();

  // Values that Python holds without looking into them.

  class Box {
    constructor(value, id) {
      this.value = value;
      this.id = id;
    }
  }
  const box = (value) => new Box(value, undefined);

  const callbackIds = new WeakMap();
  let callbacks = 0;
  function callback(value) {
    if (!callbackIds.has(value)) callbackIds.set(value, ++callbacks);
    return new Box(value, callbackIds.get(value));
  }

  function functionCallback(value) {
    if (typeof value !== "function") throw error("TypeError");
    return callback(value);
  }

  function error(name) {
    if (name === "TypeError") return realm.error(TypeError, "The operation failed");
    return realm.error(DOMException, "The operation failed", name);
  }

  // Messages.

  function encode(value, boxes) {
    if (typeof value !== "object" || value === null) return stringify(value ?? null);
    if (handles.has(value)) return `{"object":${handles.get(value)}}`;
    if (value instanceof Box) {
      boxes[boxes.length] = value;
      return `{"box":${boxes.length - 4}${value.id ? `,"callback":${value.id}` : ""}}`;
    }
    const list = isArray(value);
    const keys = ownKeys(value);
    let text = "";
    for (let i = 0; i < keys.length - list; i++) {
      text += `${i ? "," : ""}${list ? "" : `"${keys[i]}":`}${encode(value[keys[i]], boxes)}`;
    }
    return list ? `[${text}]` : `{${text}}`;
  }

  const unbox = (object) => (hasOwn(object, "value") ? object.value : object);

  function decode(text, boxes) {
    return parse(text, (key, item) => {
      if (typeof item !== "object" || item === null) return item;
      if (hasOwn(item, "box")) return unbox(boxes[item.box]);
      if (hasOwn(item, "error")) return error(item.error);
      if (!hasOwn(item, "object")) return item;
      if (item.object in wrappers) return wrappers[item.object];
      if (item.file) realm.require(item.file);
      return bind(create(interfaces[item.interface].prototype), item);
    });
  }

  function bind(wrapper, item) {
    handles.set(wrapper, item.object);
    brands.set(wrapper, interfaces[item.interface]);
    if (is(wrapper, interfaces.Event)) defineProperty(wrapper, "isTrusted", isTrusted);
    return (wrappers[item.object] = wrapper);
  }

  // The one attribute that is an object's own property.
  const isTrusted = {
    __proto__: null,
    enumerable: true,
    get() {
      return get(expect(this, interfaces.Event), "is_trusted");
    },
  };

  function request(send, channel, name, args) {
    const message = ["", name, ""];
    message[2] = encode(args, message);
    message[0] = channel;
    // The boxes follow the channel, the name and the text.
    return apply(send, undefined, message);
  }

  function reply(answer) {
    if (typeof answer !== "string") return unbox(answer);
    const message = decode(answer);
    if (hasOwn(message, "throw")) throw message.throw;
    return message.return;
  }

  // `call` is for an algorithm that calls no script, `run` for one that may.
  const call = (name, ...args) => reply(request(realm.host, "bridge_call", name, args));
  const run = (name, ...args) => reply(request(realm.steps, "bridge_steps", name, args));
  const get = (target, attribute) => call("dom.bridge.get", target, attribute);
  const put = (target, attribute, value) => void call("dom.bridge.put", target, attribute, value);

  // Make the Python object behind a wrapper that a script is constructing.
  function construct(wrapper, name, ...args) {
    bind(wrapper, parse(request(realm.host, "bridge_call", name, args)).return);
  }

  realm.host("bridge_open", function (text, ...boxes) {
    let { 0: target, 1: thisValue, 2: args, 3: operation } = decode(text, boxes);
    if (operation && typeof target !== "function") {
      thisValue = target;
      target = target[operation];
    }
    const result = apply(target, thisValue ?? undefined, args);
    return typeof result === "boolean" ? result : { value: result };
  });

  // Interfaces.

  // Last in every prototype chain: a member that browsers have and the model lacks is refused.
  function refuseIfLacking(key, receiver) {
    if (typeof key !== "string" || key in Object.prototype) return;
    const names = [];
    for (let object = receiver; object; object = getPrototypeOf(object)) {
      if (interfaceNames.has(object)) names[names.length] = interfaceNames.get(object);
    }
    const name = call("dom.bridge.lacks", names, key);
    if (name) realm.unsupported(`${name}.${key}`);
  }
  const { get: reflectGet, set: reflectSet } = Reflect;
  const root = new Proxy(
    {},
    {
      __proto__: null,
      get: (base, key, receiver) => (
        refuseIfLacking(key, receiver),
        reflectGet(base, key, receiver)
      ),
      set(base, key, value, receiver) {
        refuseIfLacking(key, receiver);
        return reflectSet(base, key, value, receiver);
      },
      has(base, key) {
        if (key in base) return true;
        const name = typeof key === "string" && call("dom.bridge.lacks", ownKeys(interfaces), key);
        return name ? realm.unsupported(`${name}.${key}`) : false;
      },
      ownKeys: () => realm.unsupported("a list of a platform object's members"),
    },
  );

  function is(value, Interface) {
    const brand = value === global ? interfaces.EventTarget : brands.get(value);
    if (!brand || !Interface) return false;
    return brand === Interface || isPrototypeOf(Interface.prototype, brand.prototype);
  }

  function expect(value, Interface) {
    if (!is(value, Interface)) throw error("TypeError");
    return value;
  }

  // The window's methods cannot be called as another object's.
  function expectWindow(thisValue) {
    if ((thisValue ?? global) !== global) throw error("TypeError");
  }

  // Make a class an interface. `attributes` are read from Python: {name in scripts: name there}.
  function declare(Interface, attributes = {}) {
    const { name, prototype } = Interface;
    interfaces[name] = Interface;
    interfaceNames.set(prototype, name);
    const keys = ownKeys(attributes);
    for (let i = 0; i < keys.length; i++) {
      const read = function () {
        return get(expect(this, Interface), attributes[keys[i]]);
      };
      realm.accessor(keys[i], read, getOwnPropertyDescriptor(prototype, keys[i])?.set, prototype);
    }
    if (!hasOwn(prototype, Symbol.toStringTag)) realm.define(Symbol.toStringTag, name, prototype);
    if (getPrototypeOf(prototype) === Object.prototype) setPrototypeOf(prototype, root);
    return Interface;
  }

  // Define a global. Reading it shows that the program needs `feature`.
  function expose(name, value, feature) {
    const read = () => (realm.uses(feature), value);
    realm.accessor(name, read, (replacement) => realm.define(name, replacement));
  }

  function constants(Interface, names, first = 0) {
    for (let i = 0; i < names.length; i++) {
      realm.define(names[i], first + i, Interface);
      realm.define(names[i], first + i, Interface.prototype);
    }
  }

  // Web IDL's [EnforceRange] unsigned long long.
  function enforceRange(value) {
    const number = Math.trunc(+value);
    if (!(number >= 0 && number <= Number.MAX_SAFE_INTEGER)) throw error("TypeError");
    return number;
  }

  // A promise that an algorithm settles through its last two arguments.
  function promiseFrom(start, convert) {
    const { promise, resolve, reject } = realm.require("ecma262/js/promise.js").newCapability();
    const attempt = (action) => (value) => {
      try {
        action(value);
      } catch (thrown) {
        reject(realm.caught(thrown));
      }
    };
    realm.uses("promises");
    const fulfil = convert ? attempt((value) => resolve(convert(value))) : resolve;
    attempt(() => start(callback(fulfil), callback(reject)))();
    return promise;
  }

  return {
    ...{ box, callback, functionCallback, call, run, get, put, construct, error },
    ...{ is, expect, expectWindow, declare, expose, constants, enforceRange, promiseFrom },
    ...{ interfaces, brands },
    isPlatformObject: (value) => handles.has(value),
    throwSyntaxError(text) {
      throw realm.error(SyntaxError, parse(text));
    },
  };
});
