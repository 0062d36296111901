"""The standard library, as far as it hands a project's values back."""

_ELEMENTS = """
    using value_type = T; using reference = T; using const_reference = T;
    using iterator = T*; using const_iterator = T*; using reverse_iterator = T*; using const_reverse_iterator = T*;
    T* begin(); T* end(); T* cbegin(); T* cend(); T* rbegin(); T* rend(); T* find(); T* lower_bound(); T* upper_bound();
    T* erase(); size_t size(); bool empty();
"""
_SEQUENCES = "vector array deque list forward_list span valarray initializer_list queue stack priority_queue"
_SETS = "set multiset unordered_set unordered_multiset"
_MAPS = "map multimap unordered_map unordered_multimap"

PRELUDE = "\n".join(
    [
        *(
            f"template <class T> struct {name} {{ {_ELEMENTS}"
            " T operator[](); T at(); T front(); T back(); T top(); T emplace_back(); T* data(); };"
            for name in _SEQUENCES.split()
        ),
        *(f"template <class T> struct {name} {{ {_ELEMENTS} }};" for name in _SETS.split()),
        *(
            f"template <class K, class V> struct {name} {{ using T = pair<K, V>; {_ELEMENTS}"
            " V operator[](); V at(); pair<T*, bool> insert(); pair<T*, bool> emplace(); };"
            for name in _MAPS.split()
        ),
        *(
            f"template <class T> struct {name} {{ T* operator->(); T operator*(); T operator[]();"
            " T* get(); T* release(); };"
            for name in ("unique_ptr", "shared_ptr", "auto_ptr")
        ),
        *(
            f"template <class T> struct {name} {{ T* operator->(); T operator*(); T value(); T value_or(); }};"
            for name in ("optional", "expected")
        ),
        """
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
        """,
    ]
)
