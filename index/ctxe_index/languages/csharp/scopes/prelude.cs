// The standard types, as far as values pass through them or overloads differ by them.

struct SByte { const SByte MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; SByte Parse(); }
struct Byte { const Byte MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Byte Parse(); }
struct Int16 { const Int16 MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Int16 Parse(); }
struct UInt16 { const UInt16 MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; UInt16 Parse(); }
struct Char { const Char MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Char Parse(); }
struct Int32 { const Int32 MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Int32 Parse(); }
struct UInt32 { const UInt32 MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; UInt32 Parse(); }
struct Int64 { const Int64 MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Int64 Parse(); }
struct UInt64 { const UInt64 MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; UInt64 Parse(); }
struct Single { const Single MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Single Parse(); }
struct Double { const Double MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Double Parse(); }
struct Decimal { const Decimal MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Decimal Parse(); }
struct Boolean { const Boolean MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; Boolean Parse(); }
struct IntPtr { const IntPtr MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; IntPtr Parse(); }
struct UIntPtr { const UIntPtr MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; UIntPtr Parse(); }
class Object { string ToString(); bool Equals(object other); int GetHashCode(); Type GetType(); }
class String : IEnumerable<char> {
    int Length { get; } char this[int index] { get; } const string Empty; char[] ToCharArray(); string[] Split();
    string Format(); string Concat(); string Join(); string Substring(); string Trim(); string TrimEnd();
    string TrimStart(); string Replace(); string PadLeft(); string PadRight(); string Remove(); string Insert();
    string ToLower(); string ToUpper(); string ToLowerInvariant(); string ToUpperInvariant();
    bool IsNullOrEmpty(); bool IsNullOrWhiteSpace(); bool StartsWith(); bool EndsWith(); bool Contains();
    int IndexOf(); int LastIndexOf(); int Compare();
}
class Convert { Boolean ToBoolean(); Byte ToByte(); SByte ToSByte(); Char ToChar(); Int16 ToInt16();
    UInt16 ToUInt16(); Int32 ToInt32(); UInt32 ToUInt32(); Int64 ToInt64(); UInt64 ToUInt64(); IntPtr ToIntPtr();
    UIntPtr ToUIntPtr(); Single ToSingle(); Double ToDouble(); Decimal ToDecimal(); String ToString();
    Object ToObject(); Void ToVoid(); DateTime ToDateTime(); string ToBase64String(); byte[] FromBase64String(); }
class Enum { bool HasFlag(); }
class Type { string Name { get; } string FullName { get; } Type BaseType { get; } }
class Exception { string Message { get; } Exception InnerException { get; } }
class Uri { }
class CultureInfo : IFormatProvider { static CultureInfo InvariantCulture, CurrentCulture; }
interface IFormatProvider { }
struct Void { }
struct Guid { static Guid Empty; Guid NewGuid(); Guid Parse(); }
struct TimeSpan {
    static TimeSpan Zero; TimeSpan FromDays(); TimeSpan FromHours(); TimeSpan FromMinutes(); TimeSpan FromSeconds();
    TimeSpan FromMilliseconds();
}
struct DateTime { static DateTime Now, UtcNow, Today, MinValue, MaxValue; DateTime Parse(); }
struct DateTimeOffset { static DateTimeOffset Now, UtcNow, MinValue, MaxValue; DateTimeOffset Parse(); }
struct CancellationToken { static CancellationToken None; }
struct Nullable<T> { T Value { get; } bool HasValue { get; } T GetValueOrDefault(); }
class Lazy<T> { T Value { get; } }
class AsyncLocal<T> { T Value { get; } }
class ThreadLocal<T> { T Value { get; } }
class WeakReference<T> { bool TryGetTarget(out T target); }
class Activator { T CreateInstance<T>(); }
record struct KeyValuePair<K, V>(K Key, V Value);
record Tuple<A, B>(A Item1, B Item2);

class Task { Task<T> FromResult<T>(T result); Task<T> Run<T>(Func<T> work); }
class Task<T> : Task { T Result { get; } T GetResult(); Task<T> ConfigureAwait(); Task<T> GetAwaiter(); }
class ValueTask<T> { T Result { get; } Task<T> ConfigureAwait(); Task<T> GetAwaiter(); Task<T> AsTask(); }
class TaskCompletionSource<T> { Task<T> Task { get; } }

delegate void Action();
delegate void Action<A>(A a);
delegate void Action<A, B>(A a, B b);
delegate void Action<A, B, C>(A a, B b, C c);
delegate void Action<A, B, C, D>(A a, B b, C c, D d);
delegate R Func<R>();
delegate R Func<A, R>(A a);
delegate R Func<A, B, R>(A a, B b);
delegate R Func<A, B, C, R>(A a, B b, C c);
delegate R Func<A, B, C, D, R>(A a, B b, C c, D d);
delegate bool Predicate<A>(A a);
delegate int Comparison<A>(A a, A b);
delegate void EventHandler<A>(object sender, A e);

interface IEnumerator<T> { T Current { get; } }
interface IEnumerable { IEnumerable<R> Cast<R>(); IEnumerable<R> OfType<R>(); }
interface IEnumerable<T> : IEnumerable {
    IEnumerator<T> GetEnumerator();
    T First(Func<T, bool> test = null); T FirstOrDefault(Func<T, bool> test = null);
    T Last(Func<T, bool> test = null); T LastOrDefault(Func<T, bool> test = null);
    T Single(Func<T, bool> test = null); T SingleOrDefault(Func<T, bool> test = null);
    T ElementAt(); T ElementAtOrDefault();
    bool Any(Func<T, bool> test = null); bool All(Func<T, bool> test = null); int Count(Func<T, bool> test = null);
    IEnumerable<T> Where(Func<T, bool> test = null); IEnumerable<T> SkipWhile(Func<T, bool> test = null);
    IEnumerable<T> TakeWhile(Func<T, bool> test = null);
    IEnumerable<T> Skip(); IEnumerable<T> Take(); IEnumerable<T> Distinct(); IEnumerable<T> Reverse();
    IEnumerable<T> Concat(); IEnumerable<T> Union(); IEnumerable<T> Except(); IEnumerable<T> Intersect();
    IEnumerable<T> Append(); IEnumerable<T> Prepend();
    IEnumerable<T> AsEnumerable(); IEnumerable<T> AsQueryable(); IEnumerable<T> DefaultIfEmpty();
    IEnumerable<T> OrderBy(Func<T, object> key); IEnumerable<T> OrderByDescending(Func<T, object> key);
    IEnumerable<T> ThenBy(Func<T, object> key); IEnumerable<T> ThenByDescending(Func<T, object> key);
    IEnumerable<T> DistinctBy(Func<T, object> key);
    T MinBy(Func<T, object> key); T MaxBy(Func<T, object> key);
    R Min<R>(Func<T, R> pick); R Max<R>(Func<T, R> pick); R Sum<R>(Func<T, R> pick); R Average<R>(Func<T, R> pick);
    IEnumerable<R> Select<R>(Func<T, int, R> pick);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> pick);
    IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key);
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key);
    Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value);
    List<T> ToList(); T[] ToArray(); HashSet<T> ToHashSet();
}
interface IAsyncEnumerable<T> : IEnumerable<T> { }
interface IQueryable<T> : IEnumerable<T> { }
interface IOrderedEnumerable<T> : IEnumerable<T> { }
interface IGrouping<K, T> : IEnumerable<T> { K Key { get; } }
interface IReadOnlyCollection<T> : IEnumerable<T> { int Count { get; } }
interface ICollection<T> : IEnumerable<T> { int Count { get; } void Add(T item); }
interface ISet<T> : ICollection<T> { }
interface IReadOnlyList<T> : IReadOnlyCollection<T> { T this[int index] { get; } }
interface IList<T> : ICollection<T> { T this[int index] { get; } }
class ArrayOf<T> : IList<T>, IReadOnlyList<T> { int Length { get; } }
class List<T> : IList<T>, IReadOnlyList<T> {
    T Find(Func<T, bool> test = null); T FindLast(Func<T, bool> test = null);
    List<T> FindAll(Func<T, bool> test = null); bool Exists(Func<T, bool> test = null);
    int FindIndex(Func<T, bool> test = null); int RemoveAll(Func<T, bool> test = null);
    void ForEach(Action<T> action); void Sort(Comparison<T> order);
}
class Collection<T> : IList<T>, IReadOnlyList<T> { }
class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T> { }
class ObservableCollection<T> : IList<T>, IReadOnlyList<T> { }
class ImmutableArray<T> : IList<T>, IReadOnlyList<T> { }
class ImmutableList<T> : IList<T>, IReadOnlyList<T> { }
class Span<T> : IEnumerable<T> { int Length { get; } T this[int index] { get; } }
class ReadOnlySpan<T> : IEnumerable<T> { int Length { get; } T this[int index] { get; } }
class HashSet<T> : ISet<T>, IReadOnlyCollection<T> { }
class SortedSet<T> : ISet<T>, IReadOnlyCollection<T> { }
class Queue<T> : IReadOnlyCollection<T> { T Dequeue(); T Peek(); bool TryDequeue(out T item); }
class ConcurrentQueue<T> : IReadOnlyCollection<T> { bool TryDequeue(out T item); }
class Stack<T> : IReadOnlyCollection<T> { T Pop(); T Peek(); bool TryPop(out T item); }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] { get; } IEnumerable<K> Keys { get; } IEnumerable<V> Values { get; }
    bool TryGetValue(K key, out V value); V GetValueOrDefault();
}
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
    V this[K key] { get; } ICollection<K> Keys { get; } ICollection<V> Values { get; }
    bool TryGetValue(K key, out V value); void Add(K key, V value);
}
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class SortedDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class ImmutableDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {
    V GetOrAdd(); bool TryRemove(K key, out V value);
}
