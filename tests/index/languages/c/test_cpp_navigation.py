import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references


def test_namespaces_and_using():
    check_references("""
    //- geo.h
    namespace geo { inline namespace v1 { int $0area(); } namespace flat { int area(); } }
    //- short.h
    #include "geo.h"
    namespace g = geo;
    namespace app { using geo::area; }
    //                         ^^^^
    //- a.cc
    #include "short.h"
    int geo::area() { return flat::area(); }
    namespace geo { int a() { return area(); } }
    //                               ^^^^
    int b() { using namespace geo; return area() + ::geo::area(); }
    //                                    ^^^^            ^^^^
    int c() { return g::area() + app::area(); }
    //                  ^^^^          ^^^^
    """)


def test_a_header_passes_on_its_using_directive():
    check_definition("""
    //- geo.h
    namespace geo { struct Box {}; }
    //                     ^^^
    using namespace geo;
    //- a.cc
    #include "geo.h"
    $0Box box;
    """)


def test_a_namespace_that_a_macro_opens():
    check_definition("""
    //- lib.h
    #define LIB_BEGIN namespace lib {
    #define LIB_END }
    LIB_BEGIN
    namespace detail { struct Box {}; }
    //                        ^^^
    LIB_END
    //- a.cc
    #include "lib.h"
    lib::detail::$0Box box;
    """)


def test_a_method_leads_to_the_body_of_its_overload():
    check_definition("""
    //- pen.h
    namespace art { struct Ink {}; class Pen { public: void draw(int n); void draw(const Ink& ink, int n = 1); }; }
    //- pen.cc
    #include "pen.h"
    void art::Pen::draw(const int count) { $0draw(Ink()); }
    void art::Pen::draw(Ink const& with, int n) { }
    //             ^^^^
    //- a.cc
    #include "pen.h"
    void f(art::Pen* pen, art::Ink ink) { pen->$0draw(ink); pen->$0draw(ink, 2); pen->draw(1); }
    """)


def test_an_overload_that_the_arguments_do_not_decide_is_possible():
    check_references("""
    //- a.cc
    void $0put(int n);
    void put(const char* text);
    void put(double a, double b);
    void f(short s) { put(1); put("a"); put(s); put(1, 2); put(outside()); }
    //                ^^^               ^^^                ~~~
    """)


def test_members_inside_a_definition_outside_the_class():
    check_references("""
    //- a.h
    struct Base { int $0size; };
    struct Outer { struct Inner; };
    //- a.cc
    #include "a.h"
    int size;
    struct Outer::Inner : Base { Inner(int size); int get() const; };
    Outer::Inner::Inner(int size) { this->size = size; }
    //                                    ^^^^
    int Outer::Inner::get() const { return size + ::size + Base::size + [this] { return size; }(); }
    //                                     ^^^^                  ^^^^                   ^^^^
    """)


def test_an_initialiser_names_the_field():
    check_definition("""
    //- a.cc
    struct Pen { Pen(int width) : $0width(width) {} int width; };
    //                                                ^^^^^
    """)


def test_constructors_are_called_by_their_class():
    check_references("""
    //- a.cc
    struct Pen { Pen(); $0Pen(int width); };
    Pen::Pen(int width) { }
    struct Quill : Pen { Quill() : Pen(1) {} };
    //                             ^^^
    void f(int n) { Pen a; Pen b(n); Pen c{2}; new Pen(3); auto d = Pen(4); }
    //                     ^^^       ^^^           ^^^              ^^^
    """)


def test_a_method_hides_those_of_its_base():
    check_definition("""
    //- a.cc
    struct Base { void put(int); };
    struct Heir : Base { void put(double); };
    //                        ^^^
    void f(Heir h) { h.$0put(1); }
    """)


def test_overrides():
    check(
        Navigator.implementations,
        """
    //- a.h
    struct Shape { virtual int $0area() const = 0; };
    //- b.cc
    #include "a.h"
    class API_EXPORT Box : public Shape { int area() const override { return 1; } };
    //                                        ^^^^
    """,
    )


@pytest.mark.parametrize(
    "code",
    [
        "auto* p = new Pen; p->$0draw();",
        "auto p = std::make_unique<Pen>(); p->$0draw(); p.get()->$0draw(); (*p).$0draw();",
        "std::vector<std::shared_ptr<Pen>> all; all[0]->$0draw(); for (const auto& p : all) p->$0draw();",
        "std::map<int, Pen> m; m.find(1)->second.$0draw(); for (auto& [key, p] : m) p.$0draw();",
        "std::vector<Pen>::iterator it; it->$0draw();",
        "Holder<Pen> h; h->$0draw(); h.get().$0draw(); Holder<Pen>::Item i; i.$0draw();",
        "Many<Pen> m; m.front().$0draw();",
        "Pen p; same(p).$0draw(); same<Pen>({}).$0draw(); std::move(p).$0draw();",
        "static_cast<Pen*>(any)->$0draw();",
        "auto make = [] { return Pen(); }; make().$0draw();",
        "std::function<Pen(int)> make; make(1).$0draw();",
        "Pen p; decltype(p) q; q.$0draw(); auto m = &Pen::$0draw;",
        "if (auto* p = (Pen*)any) p->$0draw();",
        "try { } catch (const Pen& p) { p.$0draw(); }",
        "Pen p(any); Pen q(p.$0draw());",
    ],
)
def test_receivers(code):
    check_definition(f"""
    //- a.cc
    struct Pen {{ int draw(); }};
    //               ^^^^
    template <class T> struct Holder {{ using Item = T; T* operator->(); T& get(); int draw(); }};
    template <class T> using Many = std::vector<T>;
    template <class T> T same(T value);
    void f(void* any) {{ {code} }}
    """)


def test_a_dependent_receiver_is_possible():
    check_references("""
    //- a.cc
    struct Pen { void $0reset(); };
    template <class T> void f(T t, std::unique_ptr<Pen> p) { t.reset(); p->reset(); }
    //                                                         ~~~~~       ^^^^^
    void g(std::unique_ptr<Pen> p) { p.reset(); }
    """)


def test_a_forward_declaration_leads_to_the_class():
    check_definition("""
    //- pen.h
    class Pen { };
    //    ^^^
    //- other.cc
    class Pen { };
    //- desk.h
    class Pen;
    struct Desk { $0Pen* pen; };
    //- pen.cc
    #include "pen.h"
    """)


def test_a_function_is_found_by_its_arguments():
    check_definition("""
    //- a.cc
    namespace art { struct Pen {}; void lift(Pen) {} }
    //                                  ^^^^
    void f(art::Pen pen) { $0lift(pen); }
    """)


def test_cpp_calls_c():
    check_definition("""
    //- sum.h
    int sum(unsigned a);
    //- sum.c
    int sum(unsigned int a) { }
    //  ^^^
    //- a.cc
    extern "C" {
    #include "sum.h"
    }
    int n = $0sum(1);
    """)


def test_a_function_that_a_macro_makes_sees_the_class_that_it_names():
    check_definition("""
    //- a.cc
    struct Fixture { int value; };
    //                   ^^^^^
    CASE(Fixture, works) { return $0value; }
    """)


def test_a_cuda_launch_uses_its_kernel_and_its_sizes():
    check_references("""
        #- blur.cu
        template <int N> __global__ void __launch_bounds__(256) $0soften(float* pixels) { __shared__ float s[N]; }
        void blur(float* pixels) { soften<4><<<dim3(1, 2), 64>>>(pixels); }
        #                          ^^^^^^
    """)
    check_definition("""
        #- blur.cu
        __host__ __device__ int blocks(int n) { return n; }
        #                       ^^^^^^
        void blur() { soften<<<$0blocks(1), 64>>>(); }
    """)
