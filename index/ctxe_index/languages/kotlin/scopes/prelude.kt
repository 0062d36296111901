// Kotlin's standard library, as far as inference needs it. Its collections and strings are those of Java's prelude.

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

fun <T> listOf(vararg items: T): List<T>
fun <T> mutableListOf(vararg items: T): List<T>
fun <T> arrayListOf(vararg items: T): List<T>
fun <T> listOfNotNull(vararg items: T): List<T>
fun <T> emptyList(vararg items: T): List<T>
fun <T> sequenceOf(vararg items: T): List<T>
fun <T> setOf(vararg items: T): Set<T>
fun <T> mutableSetOf(vararg items: T): Set<T>
fun <T> hashSetOf(vararg items: T): Set<T>
fun <T> linkedSetOf(vararg items: T): Set<T>
fun <T> emptySet(vararg items: T): Set<T>
fun <T> arrayOf(vararg items: T): Array<T>
fun <T> emptyArray(vararg items: T): Array<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> emptyMap(vararg pairs: Pair<K, V>): Map<K, V>
fun String.lowercase(vararg a: Any): String
fun String.uppercase(vararg a: Any): String
fun String.trimIndent(vararg a: Any): String
fun String.trimMargin(vararg a: Any): String
fun String.removePrefix(vararg a: Any): String
fun String.removeSuffix(vararg a: Any): String
fun String.substringBefore(vararg a: Any): String
fun String.substringAfter(vararg a: Any): String
fun String.substringBeforeLast(vararg a: Any): String
fun String.substringAfterLast(vararg a: Any): String
fun String.padStart(vararg a: Any): String
fun String.padEnd(vararg a: Any): String
fun String.orEmpty(vararg a: Any): String
fun <T> T.coerceAtMost(other: Any): T
fun <T> T.coerceAtLeast(other: Any): T
fun <T> T.shl(other: Any): T
fun <T> T.shr(other: Any): T
fun <T> T.ushr(other: Any): T
fun <T> T.and(other: Any): T
fun <T> T.or(other: Any): T
fun <T> T.xor(other: Any): T
fun <T> Iterable<T>.getOrNull(vararg a: Any): T
fun <T> Iterable<T>.elementAt(vararg a: Any): T
fun <T> Iterable<T>.random(vararg a: Any): T
fun <T> Iterable<T>.removeFirst(vararg a: Any): T
fun <T> Iterable<T>.removeLast(vararg a: Any): T
fun <T> Iterable<T>.removeAt(vararg a: Any): T
fun <T> Iterable<T>.removeFirstOrNull(vararg a: Any): T
fun <T> Iterable<T>.first(test: (T) -> Any = {}): T
fun <T> Iterable<T>.firstOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.last(test: (T) -> Any = {}): T
fun <T> Iterable<T>.lastOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.single(test: (T) -> Any = {}): T
fun <T> Iterable<T>.singleOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.find(test: (T) -> Any = {}): T
fun <T> Iterable<T>.findLast(test: (T) -> Any = {}): T
fun <T> Iterable<T>.maxBy(test: (T) -> Any = {}): T
fun <T> Iterable<T>.minBy(test: (T) -> Any = {}): T
fun <T> Iterable<T>.maxByOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.minByOrNull(test: (T) -> Any = {}): T
fun <T> Iterable<T>.filter(test: (T) -> Any): List<T>
fun <T> Iterable<T>.filterNot(test: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedBy(test: (T) -> Any): List<T>
fun <T> Iterable<T>.sortedByDescending(test: (T) -> Any): List<T>
fun <T> Iterable<T>.distinctBy(test: (T) -> Any): List<T>
fun <T> Iterable<T>.onEach(test: (T) -> Any): List<T>
fun <T> Iterable<T>.takeWhile(test: (T) -> Any): List<T>
fun <T> Iterable<T>.dropWhile(test: (T) -> Any): List<T>
fun <T> Iterable<T>.toList(vararg a: Any): List<T>
fun <T> Iterable<T>.toMutableList(vararg a: Any): List<T>
fun <T> Iterable<T>.asList(vararg a: Any): List<T>
fun <T> Iterable<T>.asSequence(vararg a: Any): List<T>
fun <T> Iterable<T>.asIterable(vararg a: Any): List<T>
fun <T> Iterable<T>.take(vararg a: Any): List<T>
fun <T> Iterable<T>.takeLast(vararg a: Any): List<T>
fun <T> Iterable<T>.drop(vararg a: Any): List<T>
fun <T> Iterable<T>.dropLast(vararg a: Any): List<T>
fun <T> Iterable<T>.reversed(vararg a: Any): List<T>
fun <T> Iterable<T>.asReversed(vararg a: Any): List<T>
fun <T> Iterable<T>.sorted(vararg a: Any): List<T>
fun <T> Iterable<T>.sortedWith(vararg a: Any): List<T>
fun <T> Iterable<T>.shuffled(vararg a: Any): List<T>
fun <T> Iterable<T>.distinct(vararg a: Any): List<T>
fun <T> Iterable<T>.filterNotNull(vararg a: Any): List<T>
fun <T> Iterable<T>.orEmpty(vararg a: Any): List<T>
fun <T> Iterable<T>.plus(vararg a: Any): List<T>
fun <T> Iterable<T>.minus(vararg a: Any): List<T>
fun <T> Iterable<T>.toSet(): Set<T>
fun <T> Iterable<T>.toMutableSet(): Set<T>
fun <T> Iterable<T>.toTypedArray(): Array<T>
fun <T> Iterable<T>.copyOf(): Array<T>
fun <T> Iterable<T>.any(test: (T) -> Any = {}): Boolean
fun <T> Iterable<T>.all(test: (T) -> Any = {}): Boolean
fun <T> Iterable<T>.none(test: (T) -> Any = {}): Boolean
fun <T> Iterable<T>.removeAll(test: (T) -> Any = {}): Boolean
fun <T> Iterable<T>.retainAll(test: (T) -> Any = {}): Boolean
fun <T> Iterable<T>.count(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.indexOfFirst(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.indexOfLast(test: (T) -> Any = {}): Int
fun <T> Iterable<T>.forEach(block: (T) -> Any)
fun <T> Iterable<T>.sortBy(block: (T) -> Any)
fun <T> Iterable<T>.sumOf(block: (T) -> Any)
fun <T> Iterable<T>.forEachIndexed(block: (Int, T) -> Any)
fun <T, R> Iterable<T>.map(block: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapNotNull(block: (T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexed(block: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.mapIndexedNotNull(block: (Int, T) -> R): List<R>
fun <T, R> Iterable<T>.flatMap(block: (T) -> Iterable<R>): List<R>
fun <T, R> Iterable<T>.firstNotNullOf(block: (T) -> R): R
fun <T, R> Iterable<T>.firstNotNullOfOrNull(block: (T) -> R): R
fun <T, R> Iterable<T>.maxOf(block: (T) -> R): R
fun <T, R> Iterable<T>.minOf(block: (T) -> R): R
fun <T, R> Iterable<T>.fold(start: R, block: (R, T) -> R): R
fun <R> Iterable<T>.filterIsInstance(): List<R>
fun <T, K> Iterable<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, V> Iterable<T>.associateWith(value: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(block: (T) -> Pair<K, V>): Map<K, V>
fun <T, K> Iterable<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T> Iterable<T>.partition(test: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> Iterable<T>.withIndex(): List<IndexedValue<T>>
fun <T> Iterable<T>.joinToString(separator: Any = 0, prefix: Any = 0, postfix: Any = 0, f: (T) -> Any = {}): String
val <T> Iterable<T>.size: Int
val <T> Iterable<T>.lastIndex: Int
fun <T> Array<T>.getOrNull(vararg a: Any): T
fun <T> Array<T>.elementAt(vararg a: Any): T
fun <T> Array<T>.random(vararg a: Any): T
fun <T> Array<T>.removeFirst(vararg a: Any): T
fun <T> Array<T>.removeLast(vararg a: Any): T
fun <T> Array<T>.removeAt(vararg a: Any): T
fun <T> Array<T>.removeFirstOrNull(vararg a: Any): T
fun <T> Array<T>.first(test: (T) -> Any = {}): T
fun <T> Array<T>.firstOrNull(test: (T) -> Any = {}): T
fun <T> Array<T>.last(test: (T) -> Any = {}): T
fun <T> Array<T>.lastOrNull(test: (T) -> Any = {}): T
fun <T> Array<T>.single(test: (T) -> Any = {}): T
fun <T> Array<T>.singleOrNull(test: (T) -> Any = {}): T
fun <T> Array<T>.find(test: (T) -> Any = {}): T
fun <T> Array<T>.findLast(test: (T) -> Any = {}): T
fun <T> Array<T>.maxBy(test: (T) -> Any = {}): T
fun <T> Array<T>.minBy(test: (T) -> Any = {}): T
fun <T> Array<T>.maxByOrNull(test: (T) -> Any = {}): T
fun <T> Array<T>.minByOrNull(test: (T) -> Any = {}): T
fun <T> Array<T>.filter(test: (T) -> Any): List<T>
fun <T> Array<T>.filterNot(test: (T) -> Any): List<T>
fun <T> Array<T>.sortedBy(test: (T) -> Any): List<T>
fun <T> Array<T>.sortedByDescending(test: (T) -> Any): List<T>
fun <T> Array<T>.distinctBy(test: (T) -> Any): List<T>
fun <T> Array<T>.onEach(test: (T) -> Any): List<T>
fun <T> Array<T>.takeWhile(test: (T) -> Any): List<T>
fun <T> Array<T>.dropWhile(test: (T) -> Any): List<T>
fun <T> Array<T>.toList(vararg a: Any): List<T>
fun <T> Array<T>.toMutableList(vararg a: Any): List<T>
fun <T> Array<T>.asList(vararg a: Any): List<T>
fun <T> Array<T>.asSequence(vararg a: Any): List<T>
fun <T> Array<T>.asIterable(vararg a: Any): List<T>
fun <T> Array<T>.take(vararg a: Any): List<T>
fun <T> Array<T>.takeLast(vararg a: Any): List<T>
fun <T> Array<T>.drop(vararg a: Any): List<T>
fun <T> Array<T>.dropLast(vararg a: Any): List<T>
fun <T> Array<T>.reversed(vararg a: Any): List<T>
fun <T> Array<T>.asReversed(vararg a: Any): List<T>
fun <T> Array<T>.sorted(vararg a: Any): List<T>
fun <T> Array<T>.sortedWith(vararg a: Any): List<T>
fun <T> Array<T>.shuffled(vararg a: Any): List<T>
fun <T> Array<T>.distinct(vararg a: Any): List<T>
fun <T> Array<T>.filterNotNull(vararg a: Any): List<T>
fun <T> Array<T>.orEmpty(vararg a: Any): List<T>
fun <T> Array<T>.plus(vararg a: Any): List<T>
fun <T> Array<T>.minus(vararg a: Any): List<T>
fun <T> Array<T>.toSet(): Set<T>
fun <T> Array<T>.toMutableSet(): Set<T>
fun <T> Array<T>.toTypedArray(): Array<T>
fun <T> Array<T>.copyOf(): Array<T>
fun <T> Array<T>.any(test: (T) -> Any = {}): Boolean
fun <T> Array<T>.all(test: (T) -> Any = {}): Boolean
fun <T> Array<T>.none(test: (T) -> Any = {}): Boolean
fun <T> Array<T>.removeAll(test: (T) -> Any = {}): Boolean
fun <T> Array<T>.retainAll(test: (T) -> Any = {}): Boolean
fun <T> Array<T>.count(test: (T) -> Any = {}): Int
fun <T> Array<T>.indexOfFirst(test: (T) -> Any = {}): Int
fun <T> Array<T>.indexOfLast(test: (T) -> Any = {}): Int
fun <T> Array<T>.forEach(block: (T) -> Any)
fun <T> Array<T>.sortBy(block: (T) -> Any)
fun <T> Array<T>.sumOf(block: (T) -> Any)
fun <T> Array<T>.forEachIndexed(block: (Int, T) -> Any)
fun <T, R> Array<T>.map(block: (T) -> R): List<R>
fun <T, R> Array<T>.mapNotNull(block: (T) -> R): List<R>
fun <T, R> Array<T>.mapIndexed(block: (Int, T) -> R): List<R>
fun <T, R> Array<T>.mapIndexedNotNull(block: (Int, T) -> R): List<R>
fun <T, R> Array<T>.flatMap(block: (T) -> Iterable<R>): List<R>
fun <T, R> Array<T>.firstNotNullOf(block: (T) -> R): R
fun <T, R> Array<T>.firstNotNullOfOrNull(block: (T) -> R): R
fun <T, R> Array<T>.maxOf(block: (T) -> R): R
fun <T, R> Array<T>.minOf(block: (T) -> R): R
fun <T, R> Array<T>.fold(start: R, block: (R, T) -> R): R
fun <R> Array<T>.filterIsInstance(): List<R>
fun <T, K> Array<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, V> Array<T>.associateWith(value: (T) -> V): Map<T, V>
fun <T, K, V> Array<T>.associate(block: (T) -> Pair<K, V>): Map<K, V>
fun <T, K> Array<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T> Array<T>.partition(test: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T> Array<T>.withIndex(): List<IndexedValue<T>>
fun <T> Array<T>.joinToString(separator: Any = 0, prefix: Any = 0, postfix: Any = 0, f: (T) -> Any = {}): String
val <T> Array<T>.size: Int
val <T> Array<T>.lastIndex: Int
typealias IntArray = Array<Int>
fun Any.toInt(vararg a: Any): Int
fun intArrayOf(vararg items: Int): IntArray
typealias LongArray = Array<Long>
fun Any.toLong(vararg a: Any): Long
fun longArrayOf(vararg items: Long): LongArray
typealias ShortArray = Array<Short>
fun Any.toShort(vararg a: Any): Short
fun shortArrayOf(vararg items: Short): ShortArray
typealias ByteArray = Array<Byte>
fun Any.toByte(vararg a: Any): Byte
fun byteArrayOf(vararg items: Byte): ByteArray
typealias FloatArray = Array<Float>
fun Any.toFloat(vararg a: Any): Float
fun floatArrayOf(vararg items: Float): FloatArray
typealias DoubleArray = Array<Double>
fun Any.toDouble(vararg a: Any): Double
fun doubleArrayOf(vararg items: Double): DoubleArray
typealias CharArray = Array<Char>
fun Any.toChar(vararg a: Any): Char
fun charArrayOf(vararg items: Char): CharArray
typealias BooleanArray = Array<Boolean>
fun Any.toBoolean(vararg a: Any): Boolean
fun booleanArrayOf(vararg items: Boolean): BooleanArray
