from tests.index.languages.checks import empty, facts_of, targets


def includes(*headers):
    return "".join(f"#include {header}\n" for header in headers)


def test_includes_are_read_outside_comments_strings_and_dead_branches():
    source = """
        #include "a.h" // "b.h"
        /*
        #include "comment.h"
        */
        auto text = R"x(
        #include "raw.h"
        )x";
        #if 0
        #include "dead.h"
        #else
        #  include <sys/live.h>
        #endif
        #include COMPUTED
    """
    assert [found[:2] for found in facts_of("a.cc", source).imports] == [("a.h", 1), ("sys/live.h", 11)]


def test_a_quoted_include_starts_beside_the_file(tmp_path):
    files = empty("app/config.h include/config.h common/round.h app/sub/part.h")
    files["app/a.c"] = includes('"config.h"', '"../common/round.h"', r'"sub\part.h"', '"../gone.h"', '"../../out.h"')
    expected = ["app/config.h", "common/round.h", "app/sub/part.h", "unresolved", "outside"]
    assert targets(tmp_path, "app/a.c", files) == expected


def test_include_folders_are_found_by_suffix(tmp_path):
    files = empty("lib/include/net/socket.h third/log.h other/mynet/port.h")
    files["app/a.c"] = includes("<net/socket.h>", '"log.h"', '"net/port.h"', "<zip.h>")
    assert targets(tmp_path, "app/a.c", files) == ["lib/include/net/socket.h", "third/log.h", "unresolved", "external"]


def test_among_namesakes_only_an_enclosing_folder_decides(tmp_path):
    files = empty("one/include/util.h two/include/util.h include/util.h unix/os.h win/os.h")
    files["one/src/a.c"] = includes('"util.h"', '"os.h"')
    assert targets(tmp_path, "one/src/a.c", files) == ["one/include/util.h", "unresolved"]


def test_a_standard_header_is_not_a_stray_namesake(tmp_path):
    files = empty("src/string.h tools/vector include/stdio.h")
    files["src/a.cc"] = includes("<string.h>", "<vector>", "<stdio.h>", '"math.h"')
    assert targets(tmp_path, "src/a.cc", files) == ["external", "external", "include/stdio.h", "external"]


def test_a_wrapper_does_not_include_itself(tmp_path):
    files = {"wrap/zip.h": "#include_next <zip.h>\n"}
    assert targets(tmp_path, "wrap/zip.h", files) == ["external"]
