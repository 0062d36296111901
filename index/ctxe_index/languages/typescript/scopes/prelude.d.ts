// The standard library, as far as values pass through it.

declare class Iterable<T> { [Symbol.iterator](): Iterator<T> }
interface Iterator<T> extends Iterable<T> { next(): { value: T }; toArray(): T[] }
type IterableIterator<T> = Iterator<T>; type Generator<T> = Iterator<T>; type AsyncIterable<T> = Iterable<T>;
type AsyncIterator<T> = Iterator<T>; type AsyncIterableIterator<T> = Iterator<T>; type AsyncGenerator<T> = Iterator<T>;
declare class ArrayLike<T> extends Iterable<T> { [index: number]: T; length: number }
type Visitor<T, R> = (item: T, index: number, all: T[]) => R;
declare class Array<T> extends ArrayLike<T> {
  at(index): T; pop(): T; shift(): T;
  find<S = T>(test: (item: T) => item is S): S; findLast<S = T>(test: (item: T) => item is S): S;
  push(...items: T[]): number; unshift(...items: T[]): number; splice(start, count?, ...items: T[]): T[];
  slice(start?, end?): T[]; concat(...items): T[]; reverse(): T[]; toReversed(): T[]; fill(item: T): T[];
  sort(order?: (a: T, b: T) => number): T[]; toSorted(order?: (a: T, b: T) => number): T[];
  filter<S = T>(test: (item: T) => item is S): S[]; forEach(visit: Visitor<T, any>): void;
  some(test: Visitor<T, any>): boolean; every(test: Visitor<T, any>): boolean;
  findIndex(test: Visitor<T, any>): number; findLastIndex(test: Visitor<T, any>): number;
  map<R>(change: Visitor<T, R>): R[]; flatMap<R>(change: Visitor<T, R | R[]>): R[];
  flat(): (T extends (infer R)[] ? R : T)[];
  reduce(step: (sum: T, item: T) => T): T; reduce<R>(step: (sum: R, item: T) => R, start: R): R;
  reduceRight<R>(step: (sum: R, item: T) => R, start: R): R;
  values(): Iterator<T>; entries(): Iterator<[number, T]>; keys(): Iterator<number>; join(separator?): string;
  includes(item: T): boolean; indexOf(item: T): number; lastIndexOf(item: T): number; copyWithin(...range): this;
  toSpliced(start, count?, ...items: T[]): T[]; with(index, item: T): T[]; toString(): string;
  static from<A>(items: Iterable<A>): A[]; static from<A, R>(items: Iterable<A>, change: Visitor<A, R>): R[];
  static isArray(value): value is any[];
}
type ReadonlyArray<T> = T[];
declare class Set<T> extends Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this; forEach(visit: (item: T) => void): void; values(): Iterator<T>; keys(): Iterator<T>;
  entries(): Iterator<[T, T]>; has(item: T): boolean; delete(item: T): boolean; clear(): void; size: number;
}
type ReadonlySet<T> = Set<T>;
declare class Map<K, V> extends Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V; set(key: K, value: V): this; forEach(visit: (value: V, key: K) => void): void;
  keys(): Iterator<K>; values(): Iterator<V>; entries(): Iterator<[K, V]>;
  has(key: K): boolean; delete(key: K): boolean; clear(): void; size: number;
}
type ReadonlyMap<K, V> = Map<K, V>;
declare class WeakMap<K, V> extends Map<K, V> {}
declare class WeakRef<T> { constructor(target: T); deref(): T }
declare class Promise<T> {
  constructor(run: (resolve: (value: T) => void) => void);
  then<R = T, F = never>(done: (value: T) => R | Promise<R>, failed?): Promise<R>;
  catch<F>(failed): Promise<T>; finally(end): Promise<T>;
  static resolve<R>(value: R | Promise<R>): Promise<R>; static race<R>(all: Iterable<R | Promise<R>>): Promise<R>;
  static all<A>(all: A): Promise<{ [P in keyof A]: Awaited<A[P]> }>;
  static allSettled<A>(all: A): Promise<{ [P in keyof A]: { value: Awaited<A[P]> } }>;
}
type PromiseLike<T> = Promise<T>;
declare const Object: {
  freeze<T>(value: T): T; seal<T>(value: T): T; create<T>(prototype: T): T;
  assign<T, A, B>(target: T, first: A, second?: B): T | A | B;
  values<T>(record: T): T[string][]; entries<T>(record: T): [string, T[string]][];
  fromEntries<T>(entries: Iterable<[any, T]>): Record<string, T>;
  groupBy<T>(items: Iterable<T>, key: Visitor<T, any>): Record<string, T[]>;
};
declare function structuredClone<T>(value: T): T;
interface ProxyHandler<T> {
  get(target: T); set(target: T); has(target: T); deleteProperty(target: T); ownKeys(target: T); apply(target: T);
  getOwnPropertyDescriptor(target: T); defineProperty(target: T);
}
declare const Proxy: { new <T>(target: T, handler: ProxyHandler<T>): T };
interface Window {}
interface CustomEvent<T> { detail: T }
interface MessageEvent<T> { data: T }
interface ImportMeta {}
interface ThisType<T> {}
declare var window: Window;
type PropertyKey = string | number | symbol;
type Record<K, V> = { [P in K]: V };
type Partial<T> = { [P in keyof T]?: T[P] }; type Required<T> = { [P in keyof T]-?: T[P] }; type Readonly<T> = T;
type NonNullable<T> = T & {};
type Pick<T, K extends keyof T> = { [P in K]: T[P] }; type Omit<T, K> = { [P in keyof T as Exclude<P, K>]: T[P] };
type Exclude<T, U> = T extends U ? never : T; type Extract<T, U> = T extends U ? T : never;
type ReturnType<F> = F extends (...args: any) => infer R ? R : any;
type InstanceType<F> = F extends new (...args: any) => infer R ? R : any;
type Parameters<F> = F extends (...args: infer P) => any ? P : never;
type ConstructorParameters<F> = F extends new (...args: infer P) => any ? P : never;
type OmitThisParameter<F> = F;
// Svelte's runes, which its compiler takes out of the code.
declare const $state: { <T>(initial?: T): T; raw<T>(initial?: T): T; snapshot<T>(state: T): T };
declare const $derived: { <T>(value: T): T; by<T>(compute: () => T): T };
declare function $bindable<T>(fallback?: T): T;
