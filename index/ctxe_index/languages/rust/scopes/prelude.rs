// As much of the standard library as it takes to follow a project's own types through it.
// Associated types are written as last type arguments. `Derived` holds what nearly every type has.

trait Derived {
    fn clone(&self) -> Self; fn to_owned(&self) -> Self; fn default() -> Self; fn from(x: _) -> Self;
    fn to_string(&self) -> String; fn try_from(x: _) -> Result<Self, _>; fn from_str(x: _) -> Result<Self, _>;
}
trait Deref<T> { const __called: T; fn deref(&self) -> T; fn deref_mut(&self) -> T; }
trait AsRef<T> { fn as_ref(&self) -> T; }
trait AsMut<T> { fn as_mut(&self) -> T; }
trait Borrow<T> { fn borrow(&self) -> T; }
trait Into<T> { fn into(self) -> T; }
trait Index<I, T> {}
trait Future<T> {}
trait Try<T> {}
trait IntoIterator<T> { fn into_iter(self) -> Iterator<T>; }
trait Iterator<T>: IntoIterator<T> {
    fn next(self) -> Option<T>; fn next_back(self) -> Option<T>; fn last(self) -> Option<T>;
    fn nth(self) -> Option<T>; fn peek(self) -> Option<T>; fn min(self) -> Option<T>; fn max(self) -> Option<T>;
    fn rev(self) -> Iterator<T>; fn skip(self) -> Iterator<T>; fn take(self) -> Iterator<T>;
    fn cloned(self) -> Iterator<T>; fn copied(self) -> Iterator<T>; fn peekable(self) -> Iterator<T>;
    fn chain(self) -> Iterator<T>; fn step_by(self) -> Iterator<T>; fn by_ref(self) -> Iterator<T>;
    fn enumerate(self) -> Iterator<(usize, T)>;
    fn zip<U>(self, other: IntoIterator<U>) -> Iterator<(T, U)>;
    fn map<U>(self, f: fn(T) -> U) -> Iterator<U>;
    fn filter_map<U>(self, f: fn(T) -> Option<U>) -> Iterator<U>;
    fn flat_map<U>(self, f: fn(T) -> IntoIterator<U>) -> Iterator<U>;
    fn find_map<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
    fn filter(self, f: fn(T)) -> Iterator<T>; fn inspect(self, f: fn(T)) -> Iterator<T>;
    fn take_while(self, f: fn(T)) -> Iterator<T>; fn skip_while(self, f: fn(T)) -> Iterator<T>;
    fn find(self, f: fn(T)) -> Option<T>; fn position(self, f: fn(T)); fn rposition(self, f: fn(T));
    fn min_by_key(self, f: fn(T)) -> Option<T>; fn max_by_key(self, f: fn(T)) -> Option<T>;
    fn min_by(self, f: fn(T, T)) -> Option<T>; fn max_by(self, f: fn(T, T)) -> Option<T>;
    fn any(self, f: fn(T)); fn all(self, f: fn(T)); fn for_each(self, f: fn(T)); fn try_for_each(self, f: fn(T));
    fn fold<U>(self, start: U, f: fn(U, T)) -> U;
    fn fuse(self) -> Iterator<T>; fn next_if(self, f: fn(T)) -> Option<T>;
    fn collect(self) -> Vec<T>;
}
trait DoubleEndedIterator<T>: Iterator<T> {}
trait ExactSizeIterator<T>: Iterator<T> {}
trait Iter<T>: Iterator<T> {}
trait IterMut<T>: Iterator<T> {}
trait IntoIter<T>: Iterator<T> {}
trait Drain<T>: Iterator<T> {}
trait Keys<K, V>: Iterator<K> {}
trait Values<K, V>: Iterator<V> {}
trait ValuesMut<K, V>: Iterator<V> {}
trait IntoValues<K, V>: Iterator<V> {}
trait Peekable<I>: I {}

enum Option<T> { Some(T), None }
use Option::{Some, None};
impl<T> IntoIterator<T> for Option<T> {}
impl<T> Try<T> for Option<T> {}
impl<T> Option<T> {
    fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self) -> T; fn unwrap_or_else(self) -> T;
    fn unwrap_or_default(self) -> T; fn insert(self) -> T; fn get_or_insert(self) -> T;
    fn get_or_insert_with(self) -> T; fn iter(self) -> Iterator<T>;
    fn as_ref(self) -> Self; fn as_mut(self) -> Self; fn as_deref(self) -> Self; fn as_deref_mut(self) -> Self;
    fn take(self) -> Self; fn replace(self) -> Self; fn cloned(self) -> Self; fn copied(self) -> Self;
    fn or(self) -> Self; fn or_else(self) -> Self; fn filter(self, f: fn(T)) -> Self;
    fn ok_or(self) -> Result<T, _>; fn ok_or_else(self) -> Result<T, _>;
    fn map<U>(self, f: fn(T) -> U) -> Option<U>; fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
    fn map_or<U>(self, other: _, f: fn(T) -> U) -> U; fn map_or_else<U>(self, other: _, f: fn(T) -> U) -> U;
    fn is_some_and(self, f: fn(T)); fn is_none_or(self, f: fn(T));
}
enum Result<T, E> { Ok(T), Err(E) }
use Result::{Ok, Err};
impl<T, E> Try<T> for Result<T, E> {}
impl<T, E> Result<T, E> {
    fn unwrap(self) -> T; fn expect(self) -> T; fn unwrap_or(self) -> T; fn unwrap_or_default(self) -> T;
    fn unwrap_or_else(self, f: fn(E)) -> T; fn unwrap_err(self) -> E; fn expect_err(self) -> E;
    fn ok(self) -> Option<T>; fn err(self) -> Option<E>; fn as_ref(self) -> Self; fn as_mut(self) -> Self;
    fn map<U>(self, f: fn(T) -> U) -> Result<U, E>; fn map_err<U>(self, f: fn(E) -> U) -> Result<T, U>;
    fn and_then<U>(self, f: fn(T) -> Result<U, E>) -> Result<U, E>; fn or_else(self, f: fn(E)) -> Result<T, _>;
    fn map_or<U>(self, other: _, f: fn(T) -> U) -> U; fn is_ok_and(self, f: fn(T));
}

trait Slice<T>: IntoIterator<T> + Index<usize, T> {
    fn iter(self) -> Iterator<T>; fn iter_mut(self) -> Iterator<T>; fn to_vec(self) -> Vec<T>;
    fn get(self) -> Option<T>; fn get_mut(self) -> Option<T>; fn get_unchecked(self) -> T;
    fn first(self) -> Option<T>; fn last(self) -> Option<T>; fn first_mut(self) -> Option<T>;
    fn last_mut(self) -> Option<T>; fn windows(self) -> Iterator<Slice<T>>; fn chunks(self) -> Iterator<Slice<T>>;
    fn split_first(self) -> Option<(T, Slice<T>)>; fn split_last(self) -> Option<(T, Slice<T>)>;
    fn sort_by(self, f: fn(T, T)); fn sort_by_key(self, f: fn(T)); fn binary_search_by(self, f: fn(T));
    fn sort_unstable_by(self, f: fn(T, T)); fn sort_unstable_by_key(self, f: fn(T));
}
trait Vec<T>: Deref<Slice<T>> + IntoIterator<T> {
    fn new() -> Self; fn with_capacity() -> Self; fn as_slice(self) -> Slice<T>; fn drain(self) -> Iterator<T>;
    fn pop(self) -> Option<T>; fn remove(self) -> T; fn swap_remove(self) -> T; fn retain(self, f: fn(T));
}
trait VecDeque<T>: Slice<T> {
    fn new() -> Self; fn pop_front(self) -> Option<T>;
    fn pop_back(self) -> Option<T>; fn drain(self) -> Iterator<T>;
    fn front(self) -> Option<T>; fn back(self) -> Option<T>;
}
trait HashSet<T>: IntoIterator<T> { fn iter(self) -> Iterator<T>; fn get(self) -> Option<T>; }
trait BTreeSet<T>: HashSet<T> {}
trait BinaryHeap<T>: HashSet<T> { fn pop(self) -> Option<T>; fn peek(self) -> Option<T>; }
trait HashMap<K, V>: IntoIterator<(K, V)> + Index<K, V> {
    fn new() -> Self; fn get(self) -> Option<V>; fn get_mut(self) -> Option<V>; fn remove(self) -> Option<V>;
    fn insert(self) -> Option<V>; fn entry(self) -> MapEntry<V>; fn retain(self, f: fn(K, V));
    fn iter(self) -> Iterator<(K, V)>; fn iter_mut(self) -> Iterator<(K, V)>; fn drain(self) -> Iterator<(K, V)>;
    fn keys(self) -> Iterator<K>; fn values(self) -> Iterator<V>; fn values_mut(self) -> Iterator<V>;
    fn into_values(self) -> Iterator<V>;
}
trait BTreeMap<K, V>: HashMap<K, V> {
    fn pop_first(self) -> Option<(K, V)>; fn pop_last(self) -> Option<(K, V)>; fn range(self) -> Iterator<(K, V)>;
}
trait MapEntry<V> { fn or_insert(self) -> V; fn or_insert_with(self) -> V; fn or_default(self) -> V; }
trait String: Deref<str> { fn new() -> Self; fn as_str(self) -> str; }
trait PathBuf: Deref<Path> {}

trait Box<T>: Deref<T> + AsRef<T> + AsMut<T> { fn new<U>(value: U) -> Box<U>; }
trait Rc<T>: Deref<T> + AsRef<T> { fn new<U>(value: U) -> Rc<U>; }
trait Arc<T>: Deref<T> + AsRef<T> { fn new<U>(value: U) -> Arc<U>; }
trait Pin<T>: Deref<T> { fn new<U>(value: U) -> Pin<U>; fn as_mut(self) -> Self; fn get_mut(self) -> T; }
trait Cow<T>: Deref<T> + AsRef<T> { fn into_owned(self) -> T; fn to_mut(self) -> T; }
trait Ref<T>: Deref<T> {}
trait RefMut<T>: Deref<T> {}
trait MutexGuard<T>: Deref<T> {}
trait RwLockReadGuard<T>: Deref<T> {}
trait RwLockWriteGuard<T>: Deref<T> {}
trait ManuallyDrop<T>: Deref<T> {}
trait LazyLock<T>: Deref<T> {}
trait Weak<T> { fn upgrade(self) -> Option<Arc<T>>; }
trait NonNull<T> { fn as_ref(self) -> T; fn as_mut(self) -> T; fn as_ptr(self) -> T; }
trait Cell<T> { fn get(self) -> T; fn take(self) -> T; fn replace(self) -> T; }
trait UnsafeCell<T> { fn get(self) -> T; fn get_mut(self) -> T; }
trait OnceLock<T> { fn get(self) -> Option<T>; fn get_or_init(self) -> T; }
trait OnceCell<T>: OnceLock<T> {}
trait RefCell<T> {
    fn new<U>(value: U) -> RefCell<U>; fn borrow(self) -> Ref<T>; fn borrow_mut(self) -> RefMut<T>;
    fn get_mut(self) -> T; fn into_inner(self) -> T;
}
// Locks of these names also come without the `Result`.
trait Locked<T>: Result<MutexGuard<T>, _> + Deref<T> {}
trait Mutex<T> { fn new<U>(value: U) -> Mutex<U>; fn lock(self) -> Locked<T>; }
trait RwLock<T> { fn read(self) -> Locked<T>; fn write(self) -> Locked<T>; }
trait Receiver<T>: Iterator<T> { fn recv(self) -> Result<T, _>; fn try_recv(self) -> Result<T, _>; }
fn take<T>(place: T) -> T;
fn replace<T>(place: T) -> T;
