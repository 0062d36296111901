from tests.index.languages.checks import targets

TYPES = {
    "Core/Cart.cs": "namespace Shop.Carts { class Cart {} }",
    "Core/Line.cs": "namespace Shop.Carts; class Line {}",
    "Core/Deep.cs": "namespace Shop.Carts.Deep; class Far {}",
}


def project(*references):
    items = "".join(f'<ProjectReference Include="{reference}" />' for reference in references)
    return f"<Project><ItemGroup>{items}</ItemGroup></Project>"


def test_a_using_reaches_a_namespaces_files_or_one_types(tmp_path):
    source = """
        using Shop.Carts;
        using static Shop.Carts.Cart;
        using Row = Shop.Carts.Line;
        using System.Linq;
        namespace Shop { using Carts.Deep; }
    """
    assert targets(tmp_path, "A.cs", {**TYPES, "A.cs": source}) == [
        "Core/Cart.cs Core/Line.cs",
        "Core/Cart.cs",
        "Core/Line.cs",
        "external",
        "Core/Deep.cs",
    ]


def test_only_referenced_projects_are_reached(tmp_path):
    files = {
        **TYPES,
        "Core/Core.csproj": project(),
        "Middle/Middle.csproj": project(r"..\Core\Core.csproj"),
        "App/App.csproj": project(r"..\Middle\Middle.csproj"),
        "Other/Other.csproj": project(),
        "Other/Cart.cs": "namespace Shop.Carts; class Cart {}",
        "App/A.cs": "using Shop.Carts;",
    }
    assert targets(tmp_path, "App/A.cs", files) == ["Core/Cart.cs Core/Line.cs"]


def test_a_broken_project_file_rules_nothing_out(tmp_path):
    files = {**TYPES, "Core/Core.csproj": project(), "App/App.csproj": "<Project>", "App/A.cs": "using Shop.Carts;"}
    assert targets(tmp_path, "App/A.cs", files) == ["Core/Cart.cs Core/Line.cs"]


def test_a_stand_in_for_a_standard_type_takes_no_using(tmp_path):
    files = {"Index.cs": "namespace System { struct Index {} }", "A.cs": "using System;"}
    assert targets(tmp_path, "A.cs", files) == ["external"]
