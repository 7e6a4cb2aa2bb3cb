/** Puts `around` between a page and one of the browser's functions or constructors, if the browser has it. */
export function hook(
  owner: object | undefined,
  name: string,
  around: (call: () => unknown, args: unknown[]) => unknown,
): void {
  const original = owner && Reflect.get(owner, name);
  if (!owner || typeof original !== 'function') return;
  const proxy = new Proxy(original, {
    apply: (target, self, args) => around(() => Reflect.apply(target, self, args), [self, ...args]),
    construct: (target, args, kind) =>
      around(() => Reflect.construct(target, args, kind), [undefined, ...args]) as object,
  });
  Reflect.set(owner, name, proxy);
}
