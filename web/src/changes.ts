// Work that is done again only when what it depends on has changed.

/** Calls `build` whenever the values differ from the last call's. It takes those that it wants. */
export function whenChanged<Taken extends unknown[]>(build: (...values: Taken) => void) {
  let last: unknown[] | undefined;
  return (...values: [...Taken, ...unknown[]]): void => {
    if (last?.length === values.length && last.every((one, i) => one === values[i])) return;
    last = values;
    build(...(values as unknown[] as Taken));
  };
}

/** Calls `build` unless the value, as JSON, is the last call's. */
export function whenUnlike<Value>(build: (value: Value) => void): (value: Value) => void {
  let last: string | undefined;
  return (value) => {
    const text = JSON.stringify(value);
    if (text !== last) build(value);
    last = text;
  };
}
