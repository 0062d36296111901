"""The standard types, as far as values pass through them or projects extend them.

A protocol with an associated type is written as a generic class, so that its argument is known.
"""

import re

INTEGERS = [f"{sign}Int{bits}" for sign in ("", "U") for bits in ("", 8, 16, 32, 64)]
REALS = ["Double", "Float"]


def _each(template: str, names: str) -> str:
    return "\n".join(template.replace("NAME", name) for name in names.split())


_TEST = "(Element) -> Bool"
_ORDER = "(Element, Element) -> Bool"

_DECLARATIONS = f"""
{_each("protocol NAME {}", "Equatable Comparable Hashable Numeric Error Encodable Decodable Sendable StringProtocol")}
protocol Codable: Encodable, Decodable {{}}
protocol LocalizedError: Error {{}}
protocol BinaryInteger: Numeric, Comparable, Hashable {{}}
protocol FixedWidthInteger: BinaryInteger {{}}
protocol FloatingPoint: Numeric, Comparable, Hashable {{}}
protocol BinaryFloatingPoint: FloatingPoint {{}}
{_each("struct NAME: FixedWidthInteger, Codable {}", " ".join(INTEGERS))}
{_each("struct NAME: BinaryFloatingPoint, Codable {}", " ".join(REALS))}
{_each("struct NAME: Hashable, Codable {}", "Bool Character URL Date UUID")}
struct Data: Collection<UInt8>, Codable {{}}
struct Substring: StringProtocol, Collection<Character> {{}}
struct String: StringProtocol, Collection<Character>, Comparable, Hashable, Codable {{
{_each("func NAME() -> String", "lowercased uppercased trimmingCharacters replacingOccurrences")}
func components() -> [String]
func split() -> [Substring]
}}

enum Optional<Wrapped> {{
case none, some(Wrapped)
func map<T>(_ transform: (Wrapped) -> T) -> T?
func flatMap<T>(_ transform: (Wrapped) -> T?) -> T?
}}
enum Result<Success, Failure: Error> {{
init(catching body: () -> Success)
case success(Success), failure(Failure)
func get() -> Success
func map<T>(_ transform: (Success) -> T) -> Result<T, Failure>
func flatMap<T>(_ transform: (Success) -> Result<T, Failure>) -> Result<T, Failure>
func mapError<T>(_ transform: (Failure) -> T) -> Result<Success, T>
}}
struct Task<Success, Failure> {{
init(operation: () -> Success)
var value: Success
}}
{_each("typealias NAME<Root, Value> = (Root) -> Value", "KeyPath WritableKeyPath ReferenceWritableKeyPath")}

class Sequence<Element> {{
var _element: Element
{_each(f"func NAME(where test: {_TEST}) -> Element?", "first last")}
{_each(f"func NAME(by order: {_ORDER}) -> Element?", "min max")}
{_each(f"func NAME(where test: {_TEST}) -> Int?", "firstIndex lastIndex")}
{_each(f"func NAME(while test: {_TEST}) -> [Element]", "prefix drop")}
{_each("func NAME() -> [Element]", "prefix suffix dropFirst dropLast reversed shuffled sorted")}
func contains(where test: {_TEST}) -> Bool
func contains(_ item: Element) -> Bool
func allSatisfy(_ test: {_TEST}) -> Bool
func filter(_ test: {_TEST}) -> [Element]
func sorted(by order: {_ORDER}) -> [Element]
func forEach(_ body: (Element) -> Void)
func map<T>(_ transform: (Element) -> T) -> [T]
func compactMap<T>(_ transform: (Element) -> T?) -> [T]
func flatMap<T>(_ transform: (Element) -> Sequence<T>) -> [T]
func reduce<T>(_ initial: T, _ next: (T, Element) -> T) -> T
func reduce<T>(into initial: T, _ update: (T, Element) -> Void) -> T
func enumerated() -> [(offset: Int, element: Element)]
func joined(separator: String) -> String
var lazy: [Element]
}}
class Collection<Element>: Sequence<Element> {{
var first: Element?
var last: Element?
var count: Int
var isEmpty: Bool
subscript(index: Int) -> Element {{ get }}
subscript(range: Range<Int>) -> [Element] {{ get }}
{_each("func NAME() -> Element?", "popLast popFirst randomElement")}
{_each("func NAME() -> Element", "removeFirst removeLast")}
func remove(at index: Int) -> Element
func removeAll(where test: {_TEST})
func sort(by order: {_ORDER})
func append(_ item: Element)
func append(contentsOf items: [Element])
func insert(_ item: Element, at index: Int = 0)
func firstIndex(of item: Element) -> Int?
}}
class BidirectionalCollection<Element>: Collection<Element> {{}}
class RandomAccessCollection<Element>: BidirectionalCollection<Element> {{}}
{_each("class NAME<Element>: Collection<Element> {}", "RangeReplaceableCollection MutableCollection")}
struct Array<Element>: RandomAccessCollection<Element>,
RangeReplaceableCollection<Element>, MutableCollection<Element> {{
init(_ items: Sequence<Element>)
}}
struct ArraySlice<Element>: RandomAccessCollection<Element> {{}}
struct Set<Element>: Collection<Element> {{
init(_ items: Sequence<Element>)
}}
{_each("struct NAME<Bound>: Collection<Bound> {}", "Range ClosedRange")}
{_each("struct NAME<Element>: Sequence<Element> {}", "AsyncStream AsyncThrowingStream AnySequence")}
struct Dictionary<Key, Value>: Collection<(key: Key, value: Value)> {{
subscript(key: Key) -> Value? {{ get }}
subscript(key: Key, default fallback: Value) -> Value {{ get }}
var keys: [Key]
var values: [Value]
func removeValue(forKey key: Key) -> Value?
func mapValues<T>(_ transform: (Value) -> T) -> [Key: T]
func filter(_ test: ((key: Key, value: Value)) -> Bool) -> [Key: Value]
}}
func zip<A, B>(_ first: Sequence<A>, _ second: Sequence<B>) -> [(A, B)]
func type<T>(of value: T) -> T.Type
"""
PRELUDE = re.sub(r"(?m)^(?:func |init\().*", r"\g<0> {}", _DECLARATIONS)
