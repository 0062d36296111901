"""Kotlin's standard library, as far as inference needs it. Its collections and strings are those of Java's prelude."""

from ctxe_index.languages.jvm.vocabulary import ARRAY

PRIMITIVES = {name: name.lower() for name in ("Int", "Long", "Short", "Byte", "Float", "Double", "Char", "Boolean")}
IN_JDK = {"Any": "Object", "Array": ARRAY, "MutableEntry": "Entry"} | {
    f"Mutable{name}": name for name in ("List", "Set", "Map", "Collection", "Iterable", "Iterator")
}

_WRITTEN = """
data class Pair<A, B>(val first: A, val second: B)
data class Triple<A, B, C>(val first: A, val second: B, val third: C)
data class IndexedValue<T>(val index: Int, val value: T)
interface Sequence<T> : Iterable<T>
interface Lazy<T>
class Result<T>
fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.use(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <R> run(block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.takeIf(test: (T) -> Boolean): T
fun <T> T.takeUnless(test: (T) -> Boolean): T
fun <R> synchronized(lock: Any, block: () -> R): R
fun <R> Any.withLock(block: () -> R): R
fun <R> runCatching(block: () -> R): Result<R>
fun <T> Result<T>.getOrNull(): T
fun <T> Result<T>.getOrThrow(): T
fun <T> Result<T>.onSuccess(block: (T) -> Unit): Result<T>
fun <T> Result<T>.onFailure(block: (Throwable) -> Unit): Result<T>
fun repeat(times: Int, block: (Int) -> Unit)
fun <T> lazy(mode: Any = 0, block: () -> T): Lazy<T>
val <T> Lazy<T>.value: T
fun <T> checkNotNull(value: T, message: () -> Any = {}): T
fun <T> requireNotNull(value: T, message: () -> Any = {}): T
fun <T> minOf(vararg values: T): T
fun <T> maxOf(vararg values: T): T
fun <A, B> A.to(that: B): Pair<A, B>
fun buildString(block: StringBuilder.() -> Unit): String
fun <T> buildList(block: List<T>.() -> Unit): List<T>
fun <T> arrayOfNulls(size: Int): Array<T>
val CharSequence.length: Int
fun CharSequence.get(index: Int): Char
fun String.toByteArray(vararg a: Any): ByteArray
fun String.encodeToByteArray(vararg a: Any): ByteArray
fun String.split(vararg a: Any): List<String>
val Char.code: Int
val Throwable.message: String
val Throwable.cause: Throwable
val <E> Enum<E>.name: String
val <E> Enum<E>.ordinal: Int
val <E> Enum<E>.entries: List<E>
val <K, V> Map<K, V>.size: Int
val <K, V> Map<K, V>.keys: Set<K>
val <K, V> Map<K, V>.values: Collection<V>
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>>
fun <K, V> Map<K, V>.getValue(key: K): V
fun <K, V> Map<K, V>.getOrPut(key: K, block: () -> V): V
fun <K, V> Map<K, V>.getOrElse(key: K, block: () -> V): V
fun <K, V> Map<K, V>.toMap(): Map<K, V>
fun <K, V> Map<K, V>.toMutableMap(): Map<K, V>
fun <K, V> Map<K, V>.forEach(block: (Map.Entry<K, V>) -> Unit)
fun <K, V> Map<K, V>.filter(test: (Map.Entry<K, V>) -> Boolean): Map<K, V>
fun <K, V, R> Map<K, V>.map(block: (Map.Entry<K, V>) -> R): List<R>
fun <K, V, R> Map<K, V>.mapValues(block: (Map.Entry<K, V>) -> R): Map<K, R>
"""

# Forms, each with the names that take it.
_FUNCTIONS = {
    "fun <T> %s(vararg items: T): List<T>": "listOf mutableListOf arrayListOf listOfNotNull emptyList sequenceOf",
    "fun <T> %s(vararg items: T): Set<T>": "setOf mutableSetOf hashSetOf linkedSetOf emptySet",
    "fun <T> %s(vararg items: T): Array<T>": "arrayOf emptyArray",
    "fun <K, V> %s(vararg pairs: Pair<K, V>): Map<K, V>": "mapOf mutableMapOf hashMapOf linkedMapOf emptyMap",
    "fun String.%s(vararg a: Any): String": "lowercase uppercase trimIndent trimMargin removePrefix removeSuffix"
    " substringBefore substringAfter substringBeforeLast substringAfterLast padStart padEnd orEmpty",
    "fun <T> T.%s(other: Any): T": "coerceAtMost coerceAtLeast shl shr ushr and or xor",
}
_ON_ITEMS = {
    "fun <T> %s(vararg a: Any): T": "getOrNull elementAt random removeFirst removeLast removeAt removeFirstOrNull",
    "fun <T> %s(test: (T) -> Any = {}): T": "first firstOrNull last lastOrNull single singleOrNull find findLast"
    " maxBy minBy maxByOrNull minByOrNull",
    "fun <T> %s(test: (T) -> Any): List<T>": "filter filterNot sortedBy sortedByDescending distinctBy onEach"
    " takeWhile dropWhile",
    "fun <T> %s(vararg a: Any): List<T>": "toList toMutableList asList asSequence asIterable take takeLast drop"
    " dropLast reversed asReversed sorted sortedWith shuffled distinct filterNotNull orEmpty plus minus",
    "fun <T> %s(): Set<T>": "toSet toMutableSet",
    "fun <T> %s(): Array<T>": "toTypedArray copyOf",
    "fun <T> %s(test: (T) -> Any = {}): Boolean": "any all none removeAll retainAll",
    "fun <T> %s(test: (T) -> Any = {}): Int": "count indexOfFirst indexOfLast",
    "fun <T> %s(block: (T) -> Any)": "forEach sortBy sumOf",
    "fun <T> %s(block: (Int, T) -> Any)": "forEachIndexed",
    "fun <T, R> %s(block: (T) -> R): List<R>": "map mapNotNull",
    "fun <T, R> %s(block: (Int, T) -> R): List<R>": "mapIndexed mapIndexedNotNull",
    "fun <T, R> %s(block: (T) -> Iterable<R>): List<R>": "flatMap",
    "fun <T, R> %s(block: (T) -> R): R": "firstNotNullOf firstNotNullOfOrNull maxOf minOf",
    "fun <T, R> %s(start: R, block: (R, T) -> R): R": "fold",
    "fun <R> %s(): List<R>": "filterIsInstance",
    "fun <T, K> %s(key: (T) -> K): Map<K, T>": "associateBy",
    "fun <T, V> %s(value: (T) -> V): Map<T, V>": "associateWith",
    "fun <T, K, V> %s(block: (T) -> Pair<K, V>): Map<K, V>": "associate",
    "fun <T, K> %s(key: (T) -> K): Map<K, List<T>>": "groupBy",
    "fun <T> %s(test: (T) -> Boolean): Pair<List<T>, List<T>>": "partition",
    "fun <T> %s(): List<IndexedValue<T>>": "withIndex",
    "fun <T> %s(separator: Any = 0, prefix: Any = 0, postfix: Any = 0, f: (T) -> Any = {}): String": "joinToString",
    "val <T> %s: Int": "size lastIndex",
}


def _source() -> str:
    lines = [_WRITTEN, *(form % name for form, names in _FUNCTIONS.items() for name in names.split())]
    for receiver in ("Iterable<T>", "Array<T>"):
        lines += [form % f"{receiver}.{name}" for form, names in _ON_ITEMS.items() for name in names.split()]
    for name in PRIMITIVES:
        lines += [f"typealias {name}Array = Array<{name}>", f"fun Any.to{name}(vararg a: Any): {name}"]
        lines.append(f"fun {name.lower()}ArrayOf(vararg items: {name}): {name}Array")
    return "\n".join(lines) + "\n"


KOTLIN_SOURCE = _source()
