// The JDK, as far as inference and overloads need it. Each type lists all of its supertypes that are here.

class Object { String toString(); boolean equals(Object o); int hashCode(); Class<?> getClass(); }
class $Array<T> implements Serializable, Cloneable { int length; $Array<T> clone(); T get(int i); }
interface Serializable {} interface Cloneable {} interface Annotation {} interface Appendable {}
interface RandomAccess {} interface Readable {} interface GenericDeclaration extends AnnotatedElement {}
interface AnnotatedElement { <A> A getAnnotation(Class<A> c); }
interface Comparable<T> { int compareTo(T o); }
interface AutoCloseable { void close(); } interface Closeable extends AutoCloseable {} interface Flushable {}
class Enum<E> implements Comparable<E>, Serializable { String name(); int ordinal(); E[] values();
  E valueOf(String s); }
interface CharSequence { int length(); char charAt(int i); CharSequence subSequence(int a, int b); }
class String implements CharSequence, Comparable<String>, Serializable {
  String substring(int... a); String trim(); String strip(); String toLowerCase(Object... a); String repeat(int n);
  String toUpperCase(Object... a); String replace(Object a, Object b); String replaceAll(String a, String b);
  String format(Object... a); String valueOf(Object... a); String join(Object... a); String concat(String s);
  String[] split(Object... a); byte[] getBytes(Object... a); char[] toCharArray(); boolean isEmpty();
  int indexOf(Object... a); int lastIndexOf(Object... a); int codePointAt(int i); boolean contains(Object o);
  boolean startsWith(Object... a); boolean endsWith(String s); boolean equalsIgnoreCase(String s); }
class StringBuilder implements CharSequence, Appendable, Serializable { StringBuilder append(Object... a); }
class StringBuffer implements CharSequence, Appendable, Serializable { StringBuffer append(Object... a); }
class Number implements Serializable {
  int intValue(); long longValue(); double doubleValue(); float floatValue(); short shortValue(); byte byteValue(); }
class BigInteger extends Number implements Comparable<BigInteger> { BigInteger valueOf(long n); }
class BigDecimal extends Number implements Comparable<BigDecimal> { BigDecimal valueOf(Object... n); }
class Boolean implements Comparable<Boolean>, Serializable {
  Boolean TRUE, FALSE; Boolean valueOf(Object o); boolean parseBoolean(String s); boolean booleanValue(); }
class Character implements Comparable<Character>, Serializable { Character valueOf(char c); char charValue(); }
class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
class Exception extends Throwable {} class Error extends Throwable {} class RuntimeException extends Exception {}
class IOException extends Exception {} class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {} class NumberFormatException extends IllegalArgumentException {}
interface Type {} interface ParameterizedType extends Type { Type getRawType(); Type[] getActualTypeArguments(); }
class Class<T> implements Type, Serializable, AnnotatedElement, GenericDeclaration {
  T cast(Object o); T newInstance(); T[] getEnumConstants(); <A> A getAnnotation(Class<A> c);
  String getName(); String getSimpleName(); Class<?> getComponentType(); Class<?> getSuperclass(); }
class Reader implements Closeable, Readable {} class StringReader extends Reader {}
class InputStreamReader extends Reader {} class BufferedReader extends Reader { String readLine(); }
class Writer implements Appendable, Closeable, Flushable {} class StringWriter extends Writer {}
class OutputStreamWriter extends Writer {} class PrintWriter extends Writer {}
class InputStream implements Closeable {} class ByteArrayInputStream extends InputStream {}
class FileInputStream extends InputStream {} class OutputStream implements Closeable, Flushable {}
class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); }
class FileOutputStream extends OutputStream {}
class File implements Serializable, Comparable<File> { Path toPath(); String getName(); }
interface Path extends Comparable<Path>, Iterable<Path> { File toFile(); Path resolve(Object o); }
class Charset implements Comparable<Charset> { String name(); Charset forName(String s); }
class StandardCharsets { Charset UTF_8, UTF_16, US_ASCII, ISO_8859_1; }
class URL implements Serializable {} class URI implements Serializable, Comparable<URI> {}
class Pattern implements Serializable { Pattern compile(Object... a); }

interface Runnable { void run(); } interface Callable<V> { V call(); } interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T t); } interface BiConsumer<T, U> { void accept(T t, U u); }
interface Function<T, R> { R apply(T t); } interface BiFunction<T, U, R> { R apply(T t, U u); }
interface Predicate<T> { boolean test(T t); } interface BiPredicate<T, U> { boolean test(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {} interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface ToIntFunction<T> { int applyAsInt(T t); } interface ToLongFunction<T> { long applyAsLong(T t); }
interface ToDoubleFunction<T> { double applyAsDouble(T t); }
interface Comparator<T> { int compare(T a, T b); static <A> Comparator<A> comparing(Function<A, ?> f, Object... a);
  static <A> Comparator<A> comparingInt(ToIntFunction<A> f); static Comparator<T> thenComparing(Function<T, ?> f); }

interface Iterator<E> { E next(); boolean hasNext(); } interface ListIterator<E> extends Iterator<E> { E previous(); }
interface Enumeration<E> { E nextElement(); boolean hasMoreElements(); }
interface Iterable<E> { Iterator<E> iterator(); void forEach(Consumer<E> c); }
interface Collection<E> extends Iterable<E> { int size(); boolean isEmpty(); boolean add(E e);
  boolean contains(Object o);
  Stream<E> stream(); Stream<E> parallelStream(); boolean removeIf(Predicate<E> p); <A> A[] toArray(A[] a); }
interface List<E> extends Collection<E> { E get(int i); E remove(int i); E set(int i, E e); E getFirst(); E getLast();
  List<E> subList(int a, int b); ListIterator<E> listIterator(int... i); void sort(Comparator<E> c);
  <A> List<A> of(A... a); <A> List<A> copyOf(Collection<A> c); }
interface Set<E> extends Collection<E> { <A> Set<A> of(A... a); <A> Set<A> copyOf(Collection<A> c); }
interface SortedSet<E> extends Set<E> { E first(); E last(); } interface NavigableSet<E> extends SortedSet<E> {}
interface Queue<E> extends Collection<E> { E poll(Object... a); E peek(); E remove(); E element(); }
interface BlockingQueue<E> extends Queue<E> { E take(); }
interface Deque<E> extends Queue<E> { E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast();
  E pollFirst(); E pollLast(); E removeFirst(); E removeLast(); Iterator<E> descendingIterator(); }
class AbstractCollection<E> implements Collection<E> {}
class AbstractList<E> extends AbstractCollection<E> implements List<E> {}
class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
class Stack<E> extends AbstractList<E> implements Serializable, Cloneable { E pop(); E peek(); }
interface Map<K, V> { interface Entry<K, V> { K getKey(); V getValue(); }
  V get(Object k); V put(K k, V v); V remove(Object k); V getOrDefault(Object k, V v); V putIfAbsent(K k, V v);
  V computeIfAbsent(K k, Function<K, V> f); V compute(K k, BiFunction<K, V, V> f);
  V merge(K k, V v, BinaryOperator<V> f);
  V computeIfPresent(K k, BiFunction<K, V, V> f); void forEach(BiConsumer<K, V> c); int size(); boolean isEmpty();
  boolean containsKey(Object k); Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet(); }
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> { Map.Entry<K, V> firstEntry(); Map.Entry<K, V> lastEntry(); }
interface ConcurrentMap<K, V> extends Map<K, V> {} class AbstractMap<K, V> implements Map<K, V> {}
class Arrays { <T> List<T> asList(T... a); <T> Stream<T> stream(T[] a); <T> T[] copyOf(T[] a, int n);
  <T> T[] copyOfRange(T[] a, int from, int to); <T> void sort(T[] a, Comparator<T> c); String toString(Object a); }
class Collections { <T> List<T> emptyList(); <T> Set<T> emptySet(); <K, V> Map<K, V> emptyMap();
  <T> List<T> singletonList(T t); <T> Set<T> singleton(T t); <K, V> Map<K, V> singletonMap(K k, V v);
  <T> List<T> unmodifiableList(List<T> l); <T> Set<T> unmodifiableSet(Set<T> s);
  <K, V> Map<K, V> unmodifiableMap(Map<K, V> m); <T> void sort(List<T> l, Comparator<T> c); }
class Objects { <T> T requireNonNull(T t, Object... a); <T> T requireNonNullElse(T t, T u);
  String toString(Object... a); }
class Optional<T> { <A> Optional<A> of(A a); <A> Optional<A> ofNullable(A a); T get(); T orElse(T t);
  T orElseGet(Supplier<T> s); T orElseThrow(Object... a); Optional<T> filter(Predicate<T> p); Stream<T> stream();
  <R> Optional<R> map(Function<T, R> f); <R> Optional<R> flatMap(Function<T, Optional<R>> f);
  void ifPresent(Consumer<T> c); void ifPresentOrElse(Consumer<T> c, Runnable r); }
interface Stream<T> extends AutoCloseable { <A> Stream<A> of(A... a); <A> Stream<A> concat(Stream<A> a, Stream<A> b);
  Stream<T> filter(Predicate<T> p); Stream<T> peek(Consumer<T> c); Stream<T> sorted(Comparator<T>... c);
  Stream<T> distinct(); Stream<T> limit(long n); Stream<T> skip(long n); Stream<T> parallel();
  Stream<T> takeWhile(Predicate<T> p); Stream<T> dropWhile(Predicate<T> p); void forEach(Consumer<T> c);
  <R> Stream<R> map(Function<T, R> f); <R> Stream<R> flatMap(Function<T, Stream<R>> f); List<T> toList();
  IntStream mapToInt(ToIntFunction<T> f); LongStream mapToLong(ToLongFunction<T> f); Iterator<T> iterator();
  DoubleStream mapToDouble(ToDoubleFunction<T> f); Optional<T> findFirst(); Optional<T> findAny();
  Optional<T> min(Comparator<T> c); Optional<T> max(Comparator<T> c); Optional<T> reduce(BinaryOperator<T> f);
  boolean anyMatch(Predicate<T> p); boolean allMatch(Predicate<T> p); boolean noneMatch(Predicate<T> p);
  <R> R collect(Collector<T, ?, R> c); }
interface Collector<T, A, R> {}
class Collectors { <E> Collector<E, ?, List<E>> toList(); <E> Collector<E, ?, Set<E>> toSet();
  <E, K, V> Collector<E, ?, Map<K, V>> toMap(Function<E, K> k, Function<E, V> v, Object... a);
  <E, K> Collector<E, ?, Map<K, List<E>>> groupingBy(Function<E, K> k); Collector<?, ?, String> joining(Object... a); }
interface Future<V> { V get(Object... a); boolean isDone(); }
class CompletableFuture<T> implements Future<T> { T join();
  <A> CompletableFuture<A> supplyAsync(Supplier<A> s, Object... a);
  <R> CompletableFuture<R> thenApply(Function<T, R> f); CompletableFuture<?> thenAccept(Consumer<T> c); }
class ThreadLocal<T> { T get(); } class AtomicReference<T> implements Serializable { T get(); T getAndSet(T t); }
class Reference<T> { T get(); } class WeakReference<T> extends Reference<T> {}
class SoftReference<T> extends Reference<T> {}
class Integer extends Number implements Comparable<Integer> { int MIN_VALUE, MAX_VALUE; Integer valueOf(Object... a);
  int parseInt(Object... a); String toString(Object... a); }
class Long extends Number implements Comparable<Long> { long MIN_VALUE, MAX_VALUE; Long valueOf(Object... a);
  long parseLong(Object... a); String toString(Object... a); }
class Double extends Number implements Comparable<Double> { double MIN_VALUE, MAX_VALUE; Double valueOf(Object... a);
  double parseDouble(Object... a); String toString(Object... a); }
class Float extends Number implements Comparable<Float> { float MIN_VALUE, MAX_VALUE; Float valueOf(Object... a);
  float parseFloat(Object... a); String toString(Object... a); }
class Short extends Number implements Comparable<Short> { short MIN_VALUE, MAX_VALUE; Short valueOf(Object... a);
  short parseShort(Object... a); String toString(Object... a); }
class Byte extends Number implements Comparable<Byte> { byte MIN_VALUE, MAX_VALUE; Byte valueOf(Object... a);
  byte parseByte(Object... a); String toString(Object... a); }
class ArrayList<E> extends AbstractList<E> implements RandomAccess, Serializable, Cloneable { ArrayList(Collection<E> c) {} }
class CopyOnWriteArrayList<E> extends AbstractList<E> implements RandomAccess, Serializable, Cloneable { CopyOnWriteArrayList(Collection<E> c) {} }
class Vector<E> extends AbstractList<E> implements RandomAccess, Serializable, Cloneable { Vector(Collection<E> c) {} }
class LinkedList<E> extends AbstractList<E> implements Deque<E>, Serializable, Cloneable { LinkedList(Collection<E> c) {} }
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Serializable, Cloneable { ArrayDeque(Collection<E> c) {} }
class PriorityQueue<E> extends AbstractCollection<E> implements Queue<E>, Serializable, Cloneable { PriorityQueue(Collection<E> c) {} }
class ConcurrentLinkedQueue<E> extends AbstractCollection<E> implements Queue<E>, Serializable, Cloneable { ConcurrentLinkedQueue(Collection<E> c) {} }
class LinkedBlockingQueue<E> extends AbstractCollection<E> implements BlockingQueue<E>, Serializable, Cloneable { LinkedBlockingQueue(Collection<E> c) {} }
class ArrayBlockingQueue<E> extends AbstractCollection<E> implements BlockingQueue<E>, Serializable, Cloneable { ArrayBlockingQueue(Collection<E> c) {} }
class HashSet<E> extends AbstractSet<E> implements Serializable, Cloneable { HashSet(Collection<E> c) {} }
class EnumSet<E> extends AbstractSet<E> implements Serializable, Cloneable { EnumSet(Collection<E> c) {} }
class LinkedHashSet<E> extends HashSet<E> implements Serializable, Cloneable { LinkedHashSet(Collection<E> c) {} }
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Serializable, Cloneable { TreeSet(Collection<E> c) {} }
class HashMap<K, V> extends AbstractMap<K, V> implements Serializable, Cloneable {}
class EnumMap<K, V> extends AbstractMap<K, V> implements Serializable, Cloneable {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Serializable, Cloneable {}
class WeakHashMap<K, V> extends AbstractMap<K, V> implements Serializable, Cloneable {}
class LinkedHashMap<K, V> extends HashMap<K, V> implements Serializable, Cloneable {}
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Serializable, Cloneable {}
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable, Cloneable {}
