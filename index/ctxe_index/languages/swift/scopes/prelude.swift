// The standard types, as far as values pass through them or projects extend them.
// A protocol with an associated type is written as a generic class, so that its argument is known.

protocol Equatable {}
protocol Comparable {}
protocol Hashable {}
protocol Numeric {}
protocol Error {}
protocol Encodable {}
protocol Decodable {}
protocol Sendable {}
protocol StringProtocol {}
protocol Codable: Encodable, Decodable {}
protocol LocalizedError: Error {}
protocol BinaryInteger: Numeric, Comparable, Hashable {}
protocol FixedWidthInteger: BinaryInteger {}
protocol FloatingPoint: Numeric, Comparable, Hashable {}
protocol BinaryFloatingPoint: FloatingPoint {}
struct Int: FixedWidthInteger, Codable {}
struct Int8: FixedWidthInteger, Codable {}
struct Int16: FixedWidthInteger, Codable {}
struct Int32: FixedWidthInteger, Codable {}
struct Int64: FixedWidthInteger, Codable {}
struct UInt: FixedWidthInteger, Codable {}
struct UInt8: FixedWidthInteger, Codable {}
struct UInt16: FixedWidthInteger, Codable {}
struct UInt32: FixedWidthInteger, Codable {}
struct UInt64: FixedWidthInteger, Codable {}
struct Double: BinaryFloatingPoint, Codable {}
struct Float: BinaryFloatingPoint, Codable {}
struct Bool: Hashable, Codable {}
struct Character: Hashable, Codable {}
struct URL: Hashable, Codable {}
struct Date: Hashable, Codable {}
struct UUID: Hashable, Codable {}
struct Data: Collection<UInt8>, Codable {}
struct Substring: StringProtocol, Collection<Character> {}
struct String: StringProtocol, Collection<Character>, Comparable, Hashable, Codable {
    func lowercased() -> String {}
    func uppercased() -> String {}
    func trimmingCharacters() -> String {}
    func replacingOccurrences() -> String {}
    func components() -> [String] {}
    func split() -> [Substring] {}
}

enum Optional<Wrapped> {
    case none, some(Wrapped)
    func map<T>(_ transform: (Wrapped) -> T) -> T? {}
    func flatMap<T>(_ transform: (Wrapped) -> T?) -> T? {}
}
enum Result<Success, Failure: Error> {
    init(catching body: () -> Success) {}
    case success(Success), failure(Failure)
    func get() -> Success {}
    func map<T>(_ transform: (Success) -> T) -> Result<T, Failure> {}
    func flatMap<T>(_ transform: (Success) -> Result<T, Failure>) -> Result<T, Failure> {}
    func mapError<T>(_ transform: (Failure) -> T) -> Result<Success, T> {}
}
struct Task<Success, Failure> {
    init(operation: () -> Success) {}
    var value: Success
}
typealias KeyPath<Root, Value> = (Root) -> Value
typealias WritableKeyPath<Root, Value> = (Root) -> Value
typealias ReferenceWritableKeyPath<Root, Value> = (Root) -> Value

class Sequence<Element> {
    var _element: Element
    func first(where test: (Element) -> Bool) -> Element? {}
    func last(where test: (Element) -> Bool) -> Element? {}
    func min(by order: (Element, Element) -> Bool) -> Element? {}
    func max(by order: (Element, Element) -> Bool) -> Element? {}
    func firstIndex(where test: (Element) -> Bool) -> Int? {}
    func lastIndex(where test: (Element) -> Bool) -> Int? {}
    func prefix(while test: (Element) -> Bool) -> [Element] {}
    func drop(while test: (Element) -> Bool) -> [Element] {}
    func prefix() -> [Element] {}
    func suffix() -> [Element] {}
    func dropFirst() -> [Element] {}
    func dropLast() -> [Element] {}
    func reversed() -> [Element] {}
    func shuffled() -> [Element] {}
    func sorted() -> [Element] {}
    func contains(where test: (Element) -> Bool) -> Bool {}
    func contains(_ item: Element) -> Bool {}
    func allSatisfy(_ test: (Element) -> Bool) -> Bool {}
    func filter(_ test: (Element) -> Bool) -> [Element] {}
    func sorted(by order: (Element, Element) -> Bool) -> [Element] {}
    func forEach(_ body: (Element) -> Void) {}
    func map<T>(_ transform: (Element) -> T) -> [T] {}
    func compactMap<T>(_ transform: (Element) -> T?) -> [T] {}
    func flatMap<T>(_ transform: (Element) -> Sequence<T>) -> [T] {}
    func reduce<T>(_ initial: T, _ next: (T, Element) -> T) -> T {}
    func reduce<T>(into initial: T, _ update: (T, Element) -> Void) -> T {}
    func enumerated() -> [(offset: Int, element: Element)] {}
    func joined(separator: String) -> String {}
    var lazy: [Element]
}
class Collection<Element>: Sequence<Element> {
    var first: Element?
    var last: Element?
    var count: Int
    var isEmpty: Bool
    subscript(index: Int) -> Element { get }
    subscript(range: Range<Int>) -> [Element] { get }
    func popLast() -> Element? {}
    func popFirst() -> Element? {}
    func randomElement() -> Element? {}
    func removeFirst() -> Element {}
    func removeLast() -> Element {}
    func remove(at index: Int) -> Element {}
    func removeAll(where test: (Element) -> Bool) {}
    func sort(by order: (Element, Element) -> Bool) {}
    func append(_ item: Element) {}
    func append(contentsOf items: [Element]) {}
    func insert(_ item: Element, at index: Int = 0) {}
    func firstIndex(of item: Element) -> Int? {}
}
class BidirectionalCollection<Element>: Collection<Element> {}
class RandomAccessCollection<Element>: BidirectionalCollection<Element> {}
class RangeReplaceableCollection<Element>: Collection<Element> {}
class MutableCollection<Element>: Collection<Element> {}
struct Array<Element>: RandomAccessCollection<Element>,
    RangeReplaceableCollection<Element>, MutableCollection<Element> {
    init(_ items: Sequence<Element>) {}
}
struct ArraySlice<Element>: RandomAccessCollection<Element> {}
struct Set<Element>: Collection<Element> {
    init(_ items: Sequence<Element>) {}
}
struct Range<Bound>: Collection<Bound> {}
struct ClosedRange<Bound>: Collection<Bound> {}
struct AsyncStream<Element>: Sequence<Element> {}
struct AsyncThrowingStream<Element>: Sequence<Element> {}
struct AnySequence<Element>: Sequence<Element> {}
struct Dictionary<Key, Value>: Collection<(key: Key, value: Value)> {
    subscript(key: Key) -> Value? { get }
    subscript(key: Key, default fallback: Value) -> Value { get }
    var keys: [Key]
    var values: [Value]
    func removeValue(forKey key: Key) -> Value? {}
    func mapValues<T>(_ transform: (Value) -> T) -> [Key: T] {}
    func filter(_ test: ((key: Key, value: Value)) -> Bool) -> [Key: Value] {}
}
func zip<A, B>(_ first: Sequence<A>, _ second: Sequence<B>) -> [(A, B)] {}
func type<T>(of value: T) -> T.Type {}
