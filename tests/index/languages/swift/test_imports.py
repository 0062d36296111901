from tests.index.languages.checks import targets

CORE = {"Sources/Core/Cart.swift": "public struct Cart {}", "Sources/Core/Deep/Line.swift": "public struct Line {}"}


def test_an_import_reaches_a_modules_files_or_one_declarations(tmp_path):
    source = "import Foundation\n@testable import Core\nimport struct Core.Line\n"
    assert targets(tmp_path, "Tests/CoreTests/A.swift", {**CORE, "Tests/CoreTests/A.swift": source}) == [
        "external",
        "Sources/Core/Cart.swift Sources/Core/Deep/Line.swift",
        "Sources/Core/Deep/Line.swift",
    ]


def test_the_manifest_places_a_target(tmp_path):
    files = {
        "Package.swift": """
            let package = Package(name: "P", targets: [
                // .target(name: "Shop-Kit", path: "Old"),
                .target(name: "Shop-Kit", dependencies: [.product(name: "X", package: "y")], path: "Lib"),
            ])
        """,
        "Lib/Cart.swift": "",
        "Old/Cart.swift": "",
        "Sources/App/main.swift": "import Shop_Kit",
    }
    assert targets(tmp_path, "Sources/App/main.swift", files) == ["Lib/Cart.swift"]
