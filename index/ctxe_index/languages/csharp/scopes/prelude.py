"""The standard types, as far as values pass through them or overloads differ by them."""

KEYWORD_TYPES = {
    "bool": "Boolean",
    "byte": "Byte",
    "sbyte": "SByte",
    "char": "Char",
    "short": "Int16",
    "ushort": "UInt16",
    "int": "Int32",
    "uint": "UInt32",
    "long": "Int64",
    "ulong": "UInt64",
    "nint": "IntPtr",
    "nuint": "UIntPtr",
    "float": "Single",
    "double": "Double",
    "decimal": "Decimal",
    "string": "String",
    "object": "Object",
    "void": "Void",
}

_REALS = "Single Double Decimal"
WIDENINGS = {
    narrow: wider.split()
    for narrow, wider in {
        "SByte": f"Int16 Int32 Int64 {_REALS}",
        "Byte": f"Int16 UInt16 Int32 UInt32 Int64 UInt64 {_REALS}",
        "Int16": f"Int32 Int64 {_REALS}",
        "UInt16": f"Int32 UInt32 Int64 UInt64 {_REALS}",
        "Char": f"UInt16 Int32 UInt32 Int64 UInt64 {_REALS}",
        "Int32": f"Int64 {_REALS}",
        "UInt32": f"Int64 UInt64 {_REALS}",
        "Int64": _REALS,
        "UInt64": _REALS,
        "Single": "Double",
        "Double": "",
        "Decimal": "",
    }.items()
}
"""The implicit conversions between numbers, the best first."""

_NUMBERS = "\n".join(
    f"struct {name} {{ const {name} MaxValue, MinValue, NaN, PositiveInfinity, NegativeInfinity; {name} Parse(); }}"
    for name in [*WIDENINGS, "Boolean", "IntPtr", "UIntPtr"]
)


def _methods(result: str, names: str, parameters: str = "") -> str:
    return " ".join(f"{result} {name}({parameters});" for name in names.split())


def _types(names: str, rest: str) -> str:
    return "\n".join(f"class {name}{rest}" for name in names.split())


_TEST = "Func<T, bool> test = null"
_CONVERSIONS = " ".join(f"{name} To{name}();" for name in KEYWORD_TYPES.values())

PRELUDE = f"""
{_NUMBERS}
class Object {{ string ToString(); bool Equals(object other); int GetHashCode(); Type GetType(); }}
class String : IEnumerable<char> {{
    int Length {{ get; }} char this[int index] {{ get; }} const string Empty; char[] ToCharArray(); string[] Split();
    {_methods("string", "Format Concat Join Substring Trim TrimEnd TrimStart Replace PadLeft PadRight Remove Insert")}
    {_methods("string", "ToLower ToUpper ToLowerInvariant ToUpperInvariant")}
    {_methods("bool", "IsNullOrEmpty IsNullOrWhiteSpace StartsWith EndsWith Contains")}
    {_methods("int", "IndexOf LastIndexOf Compare")}
}}
class Convert {{ {_CONVERSIONS} DateTime ToDateTime(); string ToBase64String(); byte[] FromBase64String(); }}
class Enum {{ bool HasFlag(); }}
class Type {{ string Name {{ get; }} string FullName {{ get; }} Type BaseType {{ get; }} }}
class Exception {{ string Message {{ get; }} Exception InnerException {{ get; }} }}
class Uri {{ }}
class CultureInfo : IFormatProvider {{ static CultureInfo InvariantCulture, CurrentCulture; }}
interface IFormatProvider {{ }}
struct Void {{ }}
struct Guid {{ static Guid Empty; Guid NewGuid(); Guid Parse(); }}
struct TimeSpan {{
    static TimeSpan Zero; {_methods("TimeSpan", "FromDays FromHours FromMinutes FromSeconds FromMilliseconds")}
}}
struct DateTime {{ static DateTime Now, UtcNow, Today, MinValue, MaxValue; DateTime Parse(); }}
struct DateTimeOffset {{ static DateTimeOffset Now, UtcNow, MinValue, MaxValue; DateTimeOffset Parse(); }}
struct CancellationToken {{ static CancellationToken None; }}
struct Nullable<T> {{ T Value {{ get; }} bool HasValue {{ get; }} T GetValueOrDefault(); }}
{_types("Lazy AsyncLocal ThreadLocal", "<T> { T Value { get; } }")}
class WeakReference<T> {{ bool TryGetTarget(out T target); }}
class Activator {{ T CreateInstance<T>(); }}
record struct KeyValuePair<K, V>(K Key, V Value);
record Tuple<A, B>(A Item1, B Item2);

class Task {{ Task<T> FromResult<T>(T result); Task<T> Run<T>(Func<T> work); }}
class Task<T> : Task {{ T Result {{ get; }} T GetResult(); {_methods("Task<T>", "ConfigureAwait GetAwaiter")} }}
class ValueTask<T> {{ T Result {{ get; }} {_methods("Task<T>", "ConfigureAwait GetAwaiter AsTask")} }}
class TaskCompletionSource<T> {{ Task<T> Task {{ get; }} }}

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

interface IEnumerator<T> {{ T Current {{ get; }} }}
interface IEnumerable {{ IEnumerable<R> Cast<R>(); IEnumerable<R> OfType<R>(); }}
interface IEnumerable<T> : IEnumerable {{
    IEnumerator<T> GetEnumerator();
    {_methods("T", "First FirstOrDefault Last LastOrDefault Single SingleOrDefault", _TEST)}
    {_methods("T", "ElementAt ElementAtOrDefault")}
    {_methods("bool", "Any All", _TEST)} int Count({_TEST});
    {_methods("IEnumerable<T>", "Where SkipWhile TakeWhile", _TEST)}
    {_methods("IEnumerable<T>", "Skip Take Distinct Reverse Concat Union Except Intersect Append Prepend")}
    {_methods("IEnumerable<T>", "AsEnumerable AsQueryable DefaultIfEmpty")}
    {_methods("IEnumerable<T>", "OrderBy OrderByDescending ThenBy ThenByDescending DistinctBy", "Func<T, object> key")}
    {_methods("T", "MinBy MaxBy", "Func<T, object> key")}
    {_methods("R", "Min<R> Max<R> Sum<R> Average<R>", "Func<T, R> pick")}
    IEnumerable<R> Select<R>(Func<T, int, R> pick);
    IEnumerable<R> SelectMany<R>(Func<T, IEnumerable<R>> pick);
    IEnumerable<IGrouping<K, T>> GroupBy<K>(Func<T, K> key);
    Dictionary<K, T> ToDictionary<K>(Func<T, K> key);
    Dictionary<K, V> ToDictionary<K, V>(Func<T, K> key, Func<T, V> value);
    List<T> ToList(); T[] ToArray(); HashSet<T> ToHashSet();
}}
interface IAsyncEnumerable<T> : IEnumerable<T> {{ }}
interface IQueryable<T> : IEnumerable<T> {{ }}
interface IOrderedEnumerable<T> : IEnumerable<T> {{ }}
interface IGrouping<K, T> : IEnumerable<T> {{ K Key {{ get; }} }}
interface IReadOnlyCollection<T> : IEnumerable<T> {{ int Count {{ get; }} }}
interface ICollection<T> : IEnumerable<T> {{ int Count {{ get; }} void Add(T item); }}
interface ISet<T> : ICollection<T> {{ }}
interface IReadOnlyList<T> : IReadOnlyCollection<T> {{ T this[int index] {{ get; }} }}
interface IList<T> : ICollection<T> {{ T this[int index] {{ get; }} }}
class ArrayOf<T> : IList<T>, IReadOnlyList<T> {{ int Length {{ get; }} }}
class List<T> : IList<T>, IReadOnlyList<T> {{
    {_methods("T", "Find FindLast", _TEST)} List<T> FindAll({_TEST}); bool Exists({_TEST});
    {_methods("int", "FindIndex RemoveAll", _TEST)} void ForEach(Action<T> action); void Sort(Comparison<T> order);
}}
{_types("Collection ReadOnlyCollection ObservableCollection", "<T> : IList<T>, IReadOnlyList<T> { }")}
{_types("ImmutableArray ImmutableList", "<T> : IList<T>, IReadOnlyList<T> { }")}
{_types("Span ReadOnlySpan", "<T> : IEnumerable<T> { int Length { get; } T this[int index] { get; } }")}
{_types("HashSet SortedSet", "<T> : ISet<T>, IReadOnlyCollection<T> { }")}
class Queue<T> : IReadOnlyCollection<T> {{ T Dequeue(); T Peek(); bool TryDequeue(out T item); }}
class ConcurrentQueue<T> : IReadOnlyCollection<T> {{ bool TryDequeue(out T item); }}
class Stack<T> : IReadOnlyCollection<T> {{ T Pop(); T Peek(); bool TryPop(out T item); }}
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {{
    V this[K key] {{ get; }} IEnumerable<K> Keys {{ get; }} IEnumerable<V> Values {{ get; }}
    bool TryGetValue(K key, out V value); V GetValueOrDefault();
}}
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {{
    V this[K key] {{ get; }} ICollection<K> Keys {{ get; }} ICollection<V> Values {{ get; }}
    bool TryGetValue(K key, out V value); void Add(K key, V value);
}}
{_types("Dictionary SortedDictionary ImmutableDictionary", "<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }")}
class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {{
    V GetOrAdd(); bool TryRemove(K key, out V value);
}}
"""
