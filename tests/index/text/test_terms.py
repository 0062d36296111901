import pytest

from ctxe_index.text.terms import count_terms, terms_by_line


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("select_related", "selectRelated"),
        ("HTTPResponse", "http_response"),
        ("parseURLs", "PARSE_URL"),
        ("queries", "query"),
        ("migrations", "migrate"),
        ("mapping", "maps"),
        ("classes", "class"),
        ("caching", "cache"),
        ("Größe", "GRÖSSE".lower()),
        ("café", "cafe\u0301"),
        ("“quoted”", "quoted"),
    ],
)
def test_spellings_of_one_thing_have_the_same_words(one, other):
    words = [{term for term in count_terms(text) if len(term) < 9} for text in (one, other)]
    assert words[0] == words[1] != set()


def test_a_compound_counts_whole_and_by_its_words():
    assert count_terms("def load_item(item): x = 12") == {"def": 1, "load": 1, "item": 2, "loaditem": 1}


def test_chinese_is_found_inside_a_longer_run():
    assert count_terms("订单").keys() < count_terms("# 计算订单的总价").keys()


def test_an_encoded_blob_has_no_terms():
    assert count_terms("aB" * 500) == {}


def test_lines_are_counted_by_line_feeds_alone():
    assert list(terms_by_line("load\x0c\n\nloadItem(item)", {"item"})) == [(3, ["item", "item"])]
