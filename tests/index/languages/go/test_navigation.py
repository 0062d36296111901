import pytest

from ctxe_index.queries.navigation.navigator import Navigator
from tests.index.queries.navigation.fixture import check, check_definition, check_references, project

ITEM = """
//- go.mod
module m
//- item.go
package m
type Item struct{ Name string }
//                ^^^^
type Other struct{ Name string }
type Items []*Item
type Maker func() (Other, Item)
type Box[T any] struct{ held T }
func (b *Box[U]) Get() U { return b.held }
func First[T any](all []T) T
func All() iter.Seq[Item]
//- use.go
package m
func use(items Items, byKey map[Other]Item, make2 Maker, box Box[Item], queue chan Item, x any) {
"""


@pytest.mark.parametrize(
    "code",
    [
        "for _, item := range items { _ = item.$0Name }",
        "for _, item := range byKey { _ = item.$0Name }",
        "for item := range queue { _ = item.$0Name }",
        "for item := range All() { _ = item.$0Name }",
        "item, ok := byKey[Other{}]; _ = item.$0Name",
        "_, item := make2(); _ = item.$0Name",
        "_ = box.Get().$0Name",
        "_ = First([]Item{}).$0Name",
        "_ = (<-queue).$0Name",
        "_ = x.(*Item).$0Name",
        "_ = new(Item).$0Name",
        "_ = append(items[1:], nil)[0].$0Name",
        "_ = slices.Clone(items)[0].$0Name",
        '_ = Items{{$0Name: ""}}',
        '_ = map[string][]Item{"": {{$0Name: ""}}}',
        "switch v := x.(type) { case Other: _ = v.Name; case Item: _ = v.$0Name }",
        "for _, test := range []struct{ in Item }{} { _ = test.in.$0Name }",
    ],
)
def test_a_receiver_has_its_evident_type(code):
    check_definition(f"{ITEM}{code}\n}}")


def test_the_shallowest_embedded_type_promotes_a_member():
    check_definition("""
        //- a.go
        package a
        type Deep struct{}
        func (Deep) Run() {}
        type Left struct{ Deep }
        type Right interface{ Run() }
        //                    ^^^
        type Both struct { *Left; Right }
        func f(b Both) { b.$0Run(); b.Right.$0Run() }
    """)


def test_a_package_goes_by_its_declared_name_and_not_by_its_folder():
    check_definition("""
        //- go.mod
        module m
        //- lib-v2/a.go
        package store
        //- lib-v2/b.go
        package store
        func Open() {}
        //   ^^^^
        //- store/a.go
        package store
        func Open() {}
        //- named.go
        package m
        import "m/lib-v2"
        func f(store store.Kind) {}
        func g() { store.$0Open() }
        //- dotted.go
        package m
        import . "m/lib-v2"
        func h() { $0Open() }
    """)


def test_a_short_declaration_reuses_a_variable_of_its_own_scope():
    check_references("""
        //- a.go
        package a
        func f($0err error) {
            n, err := g()
            // ^^^
            if err := wrap(err); err != nil {}
            //             ^^^
        }
    """)


def test_a_key_in_a_named_map_is_an_expression():
    check_definition("""
        //- a.go
        package a
        const Red = 1
        //    ^^^
        type Names map[int]string
        var names = Names{$0Red: "red"}
    """)


def test_only_tests_of_the_same_package_see_what_tests_declare():
    check_references("""
        //- a_test.go
        package a
        func $0helper() {}
        //- b_test.go
        package a
        var _ = helper
        //      ^^^^^^
        //- c_test.go
        package a_test
        var _ = helper
        //- d.go
        package a
        var _ = helper
    """)


def test_build_constraints_choose_a_variant_and_references_join_them():
    source = """
        //- lock_windows.go
        package a
        func lock() {}
        //- lock_other.go
        //go:build unix && !(aix || solaris)
        package a
        func lock() {}
        //- any.go
        package a
        var _ = $0lock
        //- more_windows.go
        package a
        var _ = $0lock
    """
    with project(source) as (navigator, cursors, _, _):
        found = [[declared.path for declared in navigator.definition(*cursor)] for cursor in cursors]
        assert found == [["lock_other.go"], ["lock_windows.go"]]
        assert [use.path for use in navigator.references(*cursors[0]).certain] == ["any.go", "more_windows.go"]


def test_an_unknown_receiver_is_only_a_possible_use():
    check_references("""
        //- a.go
        package a
        import "os"
        type File struct{}
        func (f *File) $0Close() {}
        func f(mine File, theirs *os.File) {
            mine.Close()
            //   ^^^^^
            theirs.Close()
            missing().Close()
            //        ~~~~~
        }
    """)


def test_a_type_implements_an_interface_by_having_its_methods():
    check(
        Navigator.implementations,
        """
        //- a.go
        package a
        type $0Shape interface { Area() int; Scale(by int) }
        type Square struct{}
        //   ^^^^^^
        func (Square) Area() int
        func (*Square) Scale(n int)
        type Field struct{}
        func (Field) Area() int
        func (Field) Scale(by string)
        """,
    )
