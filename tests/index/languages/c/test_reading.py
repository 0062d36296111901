import pytest

from tests.index.languages.checks import facts_of, outline, signatures


def names(file, source):
    return [symbol.name for symbol in facts_of(file, source).symbols]


def test_c_declarations():
    source = """
        #ifndef LIST_H
        #define LIST_H
        /* The most. */
        #define MAX(a, b) \\
          ((a) > (b) ? (a) : (b))
        struct node;
        /**
         * A list.
         */
        typedef struct {
          struct node *head, *tail; /* Ends. */
          union { int id; char *name; };
          struct { int x; } at;
          void (*drop)(void *);
        } list;
        enum color { RED, GREEN = 2 };
        typedef int (*compare)(int, int);
        extern const int limit;
        static int *
        grow(list *items)
        {
          int local;
        }
        void (*handler(int sign))(int);
        #endif
    """
    assert outline("list.h", source) == [
        "macro MAX 3-5",
        "  field list.head 11-11",
        "  field list.tail 11-11",
        "  field list.id 12-12",
        "  field list.name 12-12",
        "    field list.at.x 13-13",
        "  field list.at 13-13",
        "  field list.drop 14-14",
        "struct list 7-15",
        "enum color 16-16",
        "  constant color.RED 16-16",
        "  constant color.GREEN 16-16",
        "type compare 17-17",
        "constant limit 18-18",
        "function grow 19-23",
        "function handler 24-24",
    ]


def test_cpp_declarations():
    source = """
        namespace geo::flat {
        // A box.
        template <class T>
        class Box final : public Shape {
         public:
          explicit Box(T item) : item_(item) {}
          ~Box() override;
          bool operator ==(const Box&) const = default;
          operator bool() const;
          friend void swap(Box&, Box&) {}
          friend class Other;
          using Item = T;
         private:
          T item_;
        };
        template <class T> Box<T>::~Box() {}
        template <class T> concept Round = true;
        }
        void geo::draw() {}
    """
    assert outline("box.cc", source) == [
        "namespace geo.flat 1-18",
        "  class geo.flat.Box 2-15",
        "    constructor geo.flat.Box.Box 6-6",
        "    method geo.flat.Box.~Box 7-7",
        "    method geo.flat.Box.operator== 8-8",
        "    method geo.flat.Box.operator bool 9-9",
        "    function geo.flat.Box.swap 10-10",
        "    type geo.flat.Box.Item 12-12",
        "    field geo.flat.Box.item_ 14-14",
        "  method geo.flat.Box.~Box 16-16",
        "  type geo.flat.Round 17-17",
        "function geo.draw 19-19",
    ]


def test_signatures_are_short():
    source = """
        #define TWICE(x) ((x) * 2) // Doubles.
        API_CALL int add(int a, /* first */
                         int b) { return a + b; }
        API(char *) name(void);
        typedef struct point { int x; } point_t;
        static const char *const words[] = {
          "one", "two", "three", "four", "five", "six", "seven", "eight",
        };
        class ART_API Pen { Pen(int width) : width_(width) {} };
    """
    assert signatures("a.cc", source) == [
        "#define TWICE(x) ((x) * 2)",
        "int add(int a, int b)",
        "API(char *) name(void)",
        "struct point",
        "int x",
        "typedef struct point point_t",
        "static const char *const words[] = {…",
        "class Pen",
        "Pen(int width)",
    ]


@pytest.mark.parametrize(
    ("declaration", "expected"),
    [
        ("class PAINT_API Brush final : public Tool { int w; };", "Brush w"),
        ("class LOCKABLE(1) Brush { };", "Brush"),
        ("class PAINT_API RGB { };", "RGB"),
        ("enum class PAINT_API Finish : char { Matte OLD_STUFF, Gloss };", "Finish Matte Gloss"),
        ("struct __packed wire { int a; } WIRE_ALIGNED;", "wire a"),
        ("class PAINT_API Brush;", ""),
        ("PAINT_API Brush *STDCALL make(IN Tool *tool UNUSED) NO_THROW;", "make"),
        ("HANDLE WINAPI Open(void) { }", "Open"),
        ("local word_t scan(state *s) { }", "scan"),
        ("PRINTF_LIKE(1, 2) static void say(const char *, ...);", "say"),
        ("int inflate OF((stream s, int flush));", "inflate"),
        ("LIB_API int (peek) (state *s);", "peek"),
        ("LIB_API number (peek) (state *s);", "peek"),
        ("int PREFIXED(peek)(state *s) { }", "peek"),
        ("typedef void (CALLBACK *hook)(int);", "hook"),
        ("BEGIN_NAMESPACE\nnamespace in { }\nEND_NAMESPACE", "in"),
        ("DECLARE(a, b)\nDECLARE(c, d)", ""),
        (
            "struct W { META_OBJECT\n PROPERTY(int x READ x)\n public slots:\n void go();\n signals:\n void went(); };",
            "W go went",
        ),
        ("struct W { CONST_EXPR W() : a(1) {} NO_COPY(W); Queue a GUARDED_BY(lock); };", "W W a"),
        ("CASE(Parser, empty) { check(); }", "empty"),
        ("void f() { FOR_EACH(a, b) { g(a); } LOG(x)\n if (a) { } }", "f"),
        ("template <class T, ENABLE_IF(T::ok && 1 > 0)> void f(T = {}) = delete;", "f"),
        ("extern template API class List<int>;", ""),
        ("export module shapes;\nimport std;\nexport int area();", "area"),
        ("struct S { void f(this S& self); int S::*member; };", "S f member"),
        ("void f() { if (x) { @ }", "f"),
    ],
)
def test_macros_and_new_syntax_cost_only_themselves(declaration, expected):
    source = f"int before();\n{declaration}\nstruct After {{ int member; }};\n"
    assert names("a.cc", source) == ["before", *expected.split(), "After", "member"]


def test_whole_branches_all_count_and_dead_ones_do_not():
    source = """
        #ifdef WIN
        int open_win(void) { }
        #elif 0
        int it's prose
        #else
        int open_unix(void) { }
        #endif
    """
    assert names("a.c", source) == ["open_win", "open_unix"]


def test_branches_that_split_a_statement():
    source = """
        #ifdef WIDE
        int put(wchar_t c) {
        #else
        int put(char c) {
        #endif
        #ifdef FAST
          if (c) {
        #endif
        #ifndef FAST
          while (c) {
        #endif
          }
        }
        int next(void) { }
    """
    assert outline("a.c", source) == ["function put 2-13", "function next 14-14"]


def test_a_header_is_c_or_cpp_by_its_content():
    c = '#ifdef __cplusplus\nextern "C" {\n#endif\nint new(int class, int template);\n#ifdef __cplusplus\n}\n#endif\n'
    assert names("a.h", c) == ["new"]
    assert outline("a.h", "struct Pen { int width() { return 1; } };")[1] == "  method Pen.width 1-1"


def test_a_header_that_only_cpp_can_read():
    assert signatures("a.h", "void draw(Pen& pen, int width = 1);") == ["void draw(Pen& pen, int width = 1)"]


def test_old_style_definitions():
    assert outline("a.c", "int add(a, b)\n  int a; FILE *b;\n{\n}\nint z;") == ["function add 1-4", "variable z 5-5"]
