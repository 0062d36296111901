// Writes a key for `python -m tests.bench.languages` from the C# compiler's own resolution.
//
//     dotnet RoslynKey.dll FOLDER [SYMBOLS] > KEY
//
// Build it as a console program that refers to the SDK's Roslyn/bincore/Microsoft.CodeAnalysis*.dll.
// FOLDER is compiled as one assembly against the running framework. SYMBOLS are the preprocessor's, with semicolons
// between them. It samples uniformly among the names that resolve inside the project. A name after `new` leads to the
// constructor or its class.

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

const int Count = 300;
var root = Path.GetFullPath(args[0]);
var options = new CSharpParseOptions(preprocessorSymbols: args.ElementAtOrDefault(1)?.Split(';'));
var trees = Directory.GetFiles(root, "*.cs", SearchOption.AllDirectories).Order()
    .Select(path => CSharpSyntaxTree.ParseText(File.ReadAllText(path), options, path)).ToList();
var framework = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location)!, "System*.dll")
    .Select(path => MetadataReference.CreateFromFile(path));
var compilation = CSharpCompilation.Create("Key", trees, framework, new(OutputKind.DynamicallyLinkedLibrary));

var uses = trees.SelectMany(tree => Uses(compilation.GetSemanticModel(tree))).ToArray();
new Random(0).Shuffle(uses);
var sample = uses.Take(Count).ToList();
var definitions = sample.Select(use => Place(use.Name.Identifier.GetLocation(), new()
{
    ["name"] = use.Name.Identifier.ValueText,
    ["class"] = use.Name.Parent is MemberAccessExpressionSyntax access && access.Name == use.Name ? "member" : "name",
    ["targets"] = use.Symbol.Locations.Concat(use.Constructor?.Locations ?? []).Select(place => Place(place, [])),
}));
var declared = sample.Where(use => use.Symbol.Locations[0].SourceTree != use.Name.SyntaxTree)
    .Select(use => use.Symbol).Distinct(SymbolEqualityComparer.Default).Take(Count / 6);
var references = declared.Select(symbol => Place(symbol.Locations[0], new()
{
    ["name"] = symbol.Name,
    ["uses"] = uses.Where(use => SymbolEqualityComparer.Default.Equals(use.Symbol, symbol))
        .Select(use => Place(use.Name.GetLocation(), [])),
}));
Console.WriteLine(JsonSerializer.Serialize(new { definitions, references }));

IEnumerable<Use> Uses(SemanticModel model)
{
    foreach (var name in model.SyntaxTree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>())
    {
        var symbol = model.GetSymbolInfo(name).Symbol;
        var constructor = name.Parent is ObjectCreationExpressionSyntax made ? model.GetSymbolInfo(made).Symbol : null;
        if (symbol is IMethodSymbol { MethodKind: MethodKind.Constructor } attribute)
            (symbol, constructor) = (attribute.ContainingType, attribute);
        symbol = ((symbol as IMethodSymbol)?.ReducedFrom ?? symbol)?.OriginalDefinition;
        if (symbol is { IsImplicitlyDeclared: false, Locations: [{ IsInSource: true }, ..] } and not INamespaceSymbol
            && !name.IsVar && model.GetAliasInfo(name) is null)
            yield return new Use(name, symbol, constructor);
    }
}

Dictionary<string, object> Place(Location location, Dictionary<string, object> fields)
{
    var span = location.GetLineSpan();
    fields["path"] = Path.GetRelativePath(root, span.Path).Replace('\\', '/');
    fields["line"] = span.StartLinePosition.Line;
    fields["character"] = span.StartLinePosition.Character;
    return fields;
}

record Use(SimpleNameSyntax Name, ISymbol Symbol, ISymbol? Constructor);
