// The standard library, as far as it hands a project's values back.

template <class T> struct _Elements {
    using value_type = T; using reference = T; using const_reference = T;
    using iterator = T*; using const_iterator = T*; using reverse_iterator = T*; using const_reverse_iterator = T*;
    T* begin(); T* end(); T* cbegin(); T* cend(); T* rbegin(); T* rend(); T* find(); T* lower_bound(); T* upper_bound();
    T* erase(); size_t size(); bool empty();
};
template <class T> struct _Sequence : _Elements<T> {
    T operator[](); T at(); T front(); T back(); T top(); T emplace_back(); T* data();
};
template <class K, class V> struct _Map : _Elements<pair<K, V>> {
    V operator[](); V at(); pair<pair<K, V>*, bool> insert(); pair<pair<K, V>*, bool> emplace();
};
template <class T> struct _Pointer { T* operator->(); T operator*(); T operator[](); T* get(); T* release(); };
template <class T> struct _Optional { T* operator->(); T operator*(); T value(); T value_or(); };

template <class T> struct vector : _Sequence<T> {};
template <class T> struct array : _Sequence<T> {};
template <class T> struct deque : _Sequence<T> {};
template <class T> struct list : _Sequence<T> {};
template <class T> struct forward_list : _Sequence<T> {};
template <class T> struct span : _Sequence<T> {};
template <class T> struct valarray : _Sequence<T> {};
template <class T> struct initializer_list : _Sequence<T> {};
template <class T> struct queue : _Sequence<T> {};
template <class T> struct stack : _Sequence<T> {};
template <class T> struct priority_queue : _Sequence<T> {};
template <class T> struct set : _Elements<T> {};
template <class T> struct multiset : _Elements<T> {};
template <class T> struct unordered_set : _Elements<T> {};
template <class T> struct unordered_multiset : _Elements<T> {};
template <class K, class V> struct map : _Map<K, V> {};
template <class K, class V> struct multimap : _Map<K, V> {};
template <class K, class V> struct unordered_map : _Map<K, V> {};
template <class K, class V> struct unordered_multimap : _Map<K, V> {};
template <class T> struct unique_ptr : _Pointer<T> {};
template <class T> struct shared_ptr : _Pointer<T> {};
template <class T> struct auto_ptr : _Pointer<T> {};
template <class T> struct optional : _Optional<T> {};
template <class T> struct expected : _Optional<T> {};

template <class A, class B> struct pair { A first; B second; };
template <class A, class B, class C, class D> struct tuple { A a; B b; C c; D d; };
template <class T> struct weak_ptr { shared_ptr<T> lock(); };
template <class T> struct atomic { T load(); T exchange(); };
template <class T> struct reference_wrapper { T get(); };
template <class T> struct future { T get(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); };
template <class T> using function = T;
struct string {
    string(const char* text);
    char* c_str(); char* data(); char operator[](); string substr(); size_t size(); bool empty();
};
template <class T> unique_ptr<T> make_unique();
template <class T> shared_ptr<T> make_shared();
template <class T> shared_ptr<T> static_pointer_cast();
template <class T> shared_ptr<T> dynamic_pointer_cast();
template <class A, class B> pair<A, B> make_pair(A a, B b);
template <class T> T move(T value);
template <class T> T forward(T value);
template <class T> T declval();
template <class T> T* get_if();
template <class T> T find_if(T first);
template <class T> T next(T first);
template <class T> T prev(T first);
