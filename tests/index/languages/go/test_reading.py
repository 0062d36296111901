from tests.index.languages.checks import facts_of, outline, signatures

SOURCE = """
    package deck

    // Deck is shuffled.
    type Deck[T any] struct {
        sync.Mutex
        top, rest []T // cards
    }

    type (
        // Dealer deals.
        Dealer interface{ Deal(n int) error }
        Label = string
    )

    const (
        Clubs Suit = iota
        _
    )

    var low, high = 2, 14

    // Size counts.
    func (d *Deck[T]) Size(
        all bool, // with jokers
    ) int {
        var local int
    }
"""


def test_symbols():
    assert outline("a.go", SOURCE) == [
        "struct Deck 3-7",
        "  field Deck.top 6-6",
        "  field Deck.rest 6-6",
        "interface Dealer 10-11",
        "  method Dealer.Deal 11-11",
        "type Label 12-12",
        "constant Clubs 16-16",
        "variable low 20-20",
        "variable high 20-20",
        "method Deck.Size 22-27",
    ]


def test_signatures():
    assert signatures("a.go", SOURCE) == [
        "type Deck[T any] struct",
        *["top, rest []T"] * 2,
        "type Dealer interface",
        "Deal(n int) error",
        "type Label = string",
        "const Clubs Suit = iota",
        *["var low, high = 2, 14"] * 2,
        "func (d *Deck[T]) Size(all bool) int",
    ]


def test_a_missing_brace_and_newer_syntax_cost_only_their_lines():
    source = "package a\nfunc A() {\n\tif x {\n}\nfunc (b B) Map[T any](t T) {\n\t_ = new(1 + 2)\n}\ntype C int\n"
    assert outline("a.go", source) == ["function A 2-4", "method B.Map 5-7", "type C 8-8"]


def test_every_form_of_import():
    imports = facts_of("a.go", 'package a\nimport "a"\nimport (\n\tx "b"\n\t. "c"\n\t_ `d`\n)\n').imports
    assert [(found.specifier, found.line) for found in imports] == [("a", 2), ("b", 4), ("c", 5), ("d", 6)]
