from ctxe_index.model.answers import qualified
from tests.index.languages.checks import facts_of
from tests.support import indexed, write_tree


def declared(source):
    symbols = facts_of("a.proto", source).symbols
    return [f"{each.start_line}-{each.end_line} {each.kind} {qualified(each)}" for each in symbols]


def test_messages_services_and_their_members():
    source = """
        syntax = "proto3";
        option go_package = "a;b";

        // An order. message Decoy {
        message Order {
          option (x) = { y: 1 };
          reserved 9;
          map<string, a.B> tags = 1 [(rule) = { in: [1, 2] }];
          oneof payment {
            string message = 2;
          }
          enum State { NEW = 0; }
        }
        service Shop {
          rpc Buy(stream Order) returns (Order) {
            option (http) = { get: "/{id}" };
          }
          rpc Ping(A) returns (A);
        }
    """
    assert declared(source) == [
        "4-13 message Order",
        "8-8 field Order.tags",
        "10-10 field Order.message",
        "12-12 enum Order.State",
        "12-12 constant Order.State.NEW",
        "14-19 service Shop",
        "15-17 method Shop.Buy",
        "18-18 method Shop.Ping",
    ]
    assert facts_of("a.proto", source).symbols[-2].signature == "rpc Buy(stream Order) returns (Order)"


def test_a_block_that_is_not_closed_ends_at_the_next():
    source = "message A {\n  int32 a = 1\n\nmessage B {\n  int32 b = 1;\n}\n"
    assert declared(source) == ["1-2 message A", "2-2 field A.a", "4-6 message B", "5-5 field B.b"]


def test_imports(tmp_path):
    own = 'import "shop/b.proto";\nimport public "google/protobuf/any.proto";\nimport "gone.proto";\n'
    write_tree(tmp_path, {"api/shop/a.proto": own, "api/shop/b.proto": "", "old/shop/b.proto": ""})
    with indexed(tmp_path) as view:
        links = [(edge.status, edge.target) for edge in view.edges_from(["api/shop/a.proto"])]
    assert links == [("resolved", "api/shop/b.proto"), ("external", None), ("unresolved", None)]
