import pytest

from tests.index.queries.navigation.fixture import check_definition, check_references
from tests.support import Tools, write_tree

KEEPER = """
    //- zoo/Keeper.java
    package zoo;
    public class Keeper { public void page() {} }
    //                                ^^^^
"""
WAYS_TO_A_KEEPER = {
    "data": ("@Data class Pen { private Keeper keeper; }", "pen.getKeeper()"),
    "value": ("@Value class Pen { Keeper keeper; }", "pen.getKeeper()"),
    "on the field": ("class Pen { @Getter private Keeper a, b; }", "pen.getB()"),
    "qualified": ("class Pen { @lombok.Getter(lazy = true) Keeper keeper; }", "pen.getKeeper()"),
    "static": ("class Pen { @Getter static Keeper chief; }", "Pen.getChief()"),
    "generic base": ("@Getter class Of<T> { T held; } class Pen extends Of<Keeper> {}", "pen.getHeld()"),
    "in its own class": (
        "@Getter class Pen { Keeper keeper; Object f() { getKeeper().$0page(); } }",
        "pen.getKeeper()",
    ),
    "chained setter": ("@Data class Pen { Keeper keeper; int size; }", "pen.setSize(1).getKeeper()"),
    "fluent": ("@Data @Accessors(fluent = true) class Pen { Keeper keeper; }", "pen.keeper(null).keeper()"),
    "prefix": ('@Getter @Accessors(prefix = "m") class Pen { Keeper mKeeper; }', "pen.getKeeper()"),
    "with": ("@Value @With class Pen { Keeper keeper; }", "pen.withKeeper(null).getKeeper()"),
    "builder": ("@Builder class Pen { Keeper keeper; int size; }", "Pen.builder().size(1).build().keeper"),
    "to builder": ("@Builder(toBuilder = true) class Pen { Keeper keeper; }", "pen.toBuilder().build().keeper"),
    "inherited builder": (
        "@SuperBuilder class Base { int size; } @SuperBuilder class Pen extends Base { Keeper keeper; }",
        "Pen.builder().size(1).keeper(null).build().keeper",
    ),
}
NO_SUCH_METHOD = {
    "switched off": ("@Data class Pen { @Getter(AccessLevel.NONE) int size; }", "pen.$0getSize()"),
    "final": ("@Data class Pen { final int size; }", "pen.$0setSize(1)"),
    "static": ("@Data class Pen { static int size; }", "pen.$0getSize()"),
    "boolean": ("@Data class Pen { boolean open; }", "pen.$0getOpen()"),
    "another library's annotation": ("import org.spring.Value; @Value class Pen { int size; }", "pen.$0getSize()"),
}


def _project(declared, used):
    return f"""
    //- zoo/Pen.java
    package zoo;
    import lombok.*; import lombok.experimental.*;
    {declared}
    //- zoo/Alarm.java
    package zoo;
    class Alarm {{ void raise(Pen pen) {{ {used}; }} }}
    """


@pytest.mark.parametrize("way", WAYS_TO_A_KEEPER)
def test_a_generated_method_has_the_type_of_its_field(way):
    declared, used = WAYS_TO_A_KEEPER[way]
    check_definition(KEEPER + _project(declared, f"{used}.$0page()"))


@pytest.mark.parametrize("case", NO_SUCH_METHOD)
def test_what_lombok_does_not_generate_leads_nowhere(case):
    check_definition(_project(*NO_SUCH_METHOD[case]))


def test_accessors_lead_to_their_field_and_count_as_its_uses():
    declared = """
        //- Pen.java
        import lombok.Data;
        @Data class Pen { private boolean $0isOpen; }
    """
    used = """
        //- Alarm.java
        class Alarm { void raise(Pen pen) { pen.$0setOpen(pen.$0isOpen()); } }
    """
    check_definition(f"{declared}    //                                ^^^^^^{used}")
    check_references(f"{declared}{used}    //                                      ^^^^^^^     ^^^^^^")


def test_a_spelled_method_takes_the_place_of_a_generated_one():
    check_definition("""
        //- Pen.java
        import lombok.Getter;
        @Getter class Pen { int size; int getSize() { return $0getSize(); } }
        //                                ^^^^^^^
    """)


def test_nothing_is_generated_without_lombok():
    check_definition("""
        //- Pen.java
        @Data class Pen { int size; int f() { return $0getSize(); } }
    """)


def test_a_private_field_with_a_getter_has_possible_uses_in_other_files(root):
    files = {
        "Pen.java": "import lombok.Getter;\n@Getter class Pen { private int size; }\n",
        "Alarm.java": "class Alarm { int f() { return Unknown.make().getSize(); } }\n",
    }
    assert "1 possible" in Tools(write_tree(root, files), shell=True)("project_references", symbol="Pen.size")["text"]
