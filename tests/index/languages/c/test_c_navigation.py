from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references

LIBRARY = """
    //- lib/sum.h
    int sum(int a, int b);
    //- lib/all.h
    #include "sum.h"
    //- other/sum.c
    int sum(int a) { return a; }
    int twice(void) { return sum(2); }
"""


def test_a_call_leads_through_includes_to_the_definition():
    check_definition(f"""{LIBRARY}
    //- lib/sum.c
    #include "sum.h"
    int sum(int a, int b) {{ return a + b; }}
    //  ^^^
    //- main.c
    #include "all.h"
    int main(void) {{ return $0sum(1, 2); }}
    """)


def test_a_prototype_and_its_definition_are_one_thing():
    check_references(f"""{LIBRARY}
    //- lib/sum.c
    #include "sum.h"
    int $0sum(int a, int b) {{ return a ? sum(a - 1, b + 1) : b; }}
    //                                 ^^^
    //- main.c
    #include "all.h"
    int main(void) {{ return $0sum(1, 2); }}
    //                      ^^^
    """)


def test_the_declarations_of_one_function():
    check(
        Navigator.namesakes,
        """
    //- a.h
    int $0sum(int a);
    //  ^^^
    //- a.c
    int $0sum(int a) { }
    //  ^^^
    //- b.c
    static int sum(int a) { }
    """,
    )


def test_static_stays_in_its_file():
    check_references("""
    //- a.c
    static int $0count(void);
    int count(void) { return 1; }
    int a(void) { return count(); }
    //                   ^^^^^
    //- b.c
    int count(void);
    int b(void) { return count(); }
    """)


def test_an_extern_variable():
    check_references("""
    //- a.c
    int $0total = 1;
    //- b.c
    void b(void) { extern int total; total++; }
    //                               ^^^^^
    void c(int total) { total++; }
    """)


def test_a_header_that_is_not_included_gives_nothing():
    check_definition("""
    //- compat/stat.h
    #define LIMIT 1
    struct stat { int size; };
    int remove(const char *path) { }
    //- a.c
    #include <stdio.h>
    int a(struct $0stat *s) { return s->$0size + $0LIMIT + $0remove(""); }
    """)


def test_a_header_counts_on_what_its_includer_brings():
    check_definition("""
    //- types.h
    typedef int word;
    //          ^^^^
    //- unrelated.h
    typedef long word;
    //- part.h
    $0word low(void);
    //- a.c
    #include "types.h"
    #include "part.h"
    """)


def test_fields_through_typedefs_pointers_and_initialisers():
    check_references("""
    //- shape.h
    typedef struct point point_t;
    struct size { int x; };
    //- point.h
    #include "shape.h"
    struct point { union { int $0x; float real; }; };
    typedef struct { struct size size; point_t at, *all[2]; point_t *(*get)(void); } box;
    //- a.c
    #include "point.h"
    box b = { .at = { .x = 1 }, .size.x = 2 };
    //                 ^
    point_t list[] = { { .x = 1 }, [3] = { .x = 2 } };
    //                    ^                 ^
    point_t f(box *p, void *any, int x) {
      p->at.x = (*p).all[1]->x + p->get()->x + p->size.x + x;
    //      ^                ^             ^
      ((point_t *)any + 1)->x = outside()->x;
    //                      ^              ~
      return (point_t){ .x = offsetof(point_t, x) };
    //                   ^                     ^
    }
    """)


def test_a_tag_and_a_function_share_a_name():
    check_definition("""
    //- a.c
    struct stat { int size; };
    //     ^^^^
    int stat(struct $0stat *out) { return sizeof(struct $0stat) + GET(struct $0stat *); }
    """)


def test_a_typedef_with_the_name_of_its_tag_is_the_same_type():
    check_references("""
    //- node.h
    typedef struct node $0node;
    //             ^^^^
    //- node.c
    #include "node.h"
    struct $0node { node *next; };
    //            ^^^^
    """)


def test_enumerators_leave_their_struct():
    check_definition("""
    //- a.c
    struct light { enum { OFF, ON } state; int ON_; };
    //                         ^^
    int f(int s) { switch (s) { case $0ON: return $0ON; } }
    """)


def test_a_local_is_seen_from_its_declaration_on():
    check_references("""
    //- a.c
    int $0n;
    void f(void) { n++; { int n = sizeof n; n++; } for (int n = 0; n;) { } n--; }
    //             ^                                                       ^
    """)


def test_macros_are_used_in_directives_bodies_and_branches():
    check_references("""
    //- a.c
    #define $0SIZE 4
    #if SIZE > 2
    //  ^^^^
    #define TWICE (SIZE * 2)
    //             ^^^^
    #define OTHER(SIZE) SIZE + x##SIZE
    int f(int a[SIZE]) {
    //          ^^^^
    #else
    int f(char a[SIZE]) {
    //           ^^^^
    #endif
      EACH(i, SIZE) { puts("SIZE"); }
    //        ^^^^
    }
    #if 0
    SIZE
    #endif
    """)


def test_a_macro_lasts_until_it_is_undefined():
    check_definition("""
    //- a.c
    #define OP(x) x,
    #undef OP
    #define OP(x) #x,
    //      ^^
    int n = $0OP(1);
    """)


def test_values_pass_through_macros():
    check_definition("""
    //- a.c
    struct state { struct global *g; };
    struct global { int debt; };
    //                  ^^^^
    #define cast(t, e) ((t)(e))
    #define G(L) ((L)->g)
    #define THE_STATE cast(struct state *, 0)
    int f(struct state *s, void *p) { return G(s)->$0debt + cast(struct global *, p)->$0debt + THE_STATE->g->$0debt; }
    #define checked(test, e) (assert(test), (e))
    int h(struct state *s) { return checked(1, checked(2, s)->g)->$0debt; }
    """)


def test_fields_that_a_macro_declares():
    check_definition("""
    //- a.c
    #define COMMON_FIELDS int flags; \\
    //                        ^^^^^
      void *data;
    #define STREAM_FIELDS COMMON_FIELDS int fd
    struct timer {
      COMMON_FIELDS
      long due;
    };
    struct pipe { COMMON_FIELDS; int fd; };
    int f(struct timer *t, struct pipe p) { return t->$0flags + p.$0flags; }
    """)


def test_of_one_definition_for_each_platform_the_nearest_counts():
    check_definition("""
    //- os.h
    void wake(void);
    //- win/wake.c
    #include "os.h"
    void wake(void) { }
    //- unix/wake.c
    #include "os.h"
    void wake(void) { }
    //   ^^^^
    //- unix/loop.c
    #include "os.h"
    void run(void) { $0wake(); }
    """)


def test_labels():
    check_definition("""
    //- a.c
    void f(int out) { if (out) goto $0out;
    out: return; }
    ^^^
    """)


def test_a_parameter_may_have_the_name_of_its_type():
    check_definition("""
        //- a.c
        typedef struct { int flags; } client;
                             ^^^^^
        int get(client *client) { return client->$0flags; }
    """)
