// Writes a key for `python -m tests.bench.languages` from javac's own resolution.
//
//     java tests/bench/keys/JavacKey.java FOLDER CLASSPATH [COUNT [SEED]] > KEY
//
// It samples uniformly among the names that resolve inside the project, declarations aside. The name after `new` leads
// to the constructor, or to the class where the constructor is implicit. Calls that do not compile are left out.

import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import java.util.regex.*;
import java.util.stream.*;
import javax.lang.model.element.*;
import javax.lang.model.type.*;
import javax.tools.*;

class JavacKey extends TreePathScanner<Void, Void> {
    record Place(String path, long line, long character) {
        String fields() {
            return "\"path\": \"%s\", \"line\": %d, \"character\": %d".formatted(path, line, character);
        }

        String json() {
            return "{" + fields() + "}";
        }
    }

    record Use(Place place, String name, String kind, Element named, Element constructor) {}

    private static final Pattern COMMENT = Pattern.compile("/\\*.*?\\*/|//[^\\n]*", Pattern.DOTALL);

    private final Path root;
    private final Trees trees;
    private final Map<Element, Place> declarations = new HashMap<>();
    private final List<Use> uses = new ArrayList<>();
    private CompilationUnitTree unit;
    private String text;

    JavacKey(Path root, Trees trees) {
        this.root = root;
        this.trees = trees;
    }

    public static void main(String[] arguments) throws IOException {
        Path root = Path.of(arguments[0]).toRealPath();
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        List<Path> files = Files.walk(root)
                .filter(file -> file.toString().endsWith(".java") && !file.endsWith("module-info.java"))
                .sorted()
                .toList();
        var sources = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8).getJavaFileObjectsFromPaths(files);
        var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW", "-Xmaxerrs", "100000", "-nowarn", "-cp", arguments[1]);
        var problems = new DiagnosticCollector<JavaFileObject>();
        var task = (JavacTask) compiler.getTask(null, null, problems, options, null, sources);
        var units = task.parse();
        task.analyze();
        var key = new JavacKey(root, Trees.instance(task));
        for (CompilationUnitTree unit : units) {
            key.unit = unit;
            key.text = unit.getSourceFile().getCharContent(true).toString();
            key.scan(unit, null);
        }
        long errors = problems.getDiagnostics().stream().filter(d -> d.getKind() == Diagnostic.Kind.ERROR).count();
        System.err.printf("%d files, %d errors%n", files.size(), errors);
        key.print(arguments.length > 2 ? Integer.parseInt(arguments[2]) : 300, arguments.length > 3 ? Long.parseLong(arguments[3]) : 0);
    }

    private void print(int count, long seed) {
        Map<Place, Use> known = new LinkedHashMap<>();
        uses.stream().filter(use -> target(use) != null).forEach(use -> known.putIfAbsent(use.place, use));
        List<Use> sample = new ArrayList<>(known.values());
        Collections.shuffle(sample, new Random(seed));
        sample = sample.subList(0, Math.min(count, sample.size()));
        Stream<String> definitions = sample.stream().map(use -> "{%s, \"name\": \"%s\", \"class\": \"%s\", \"targets\": [%s]}"
                .formatted(use.place.fields(), use.name, use.kind, target(use).json()));
        // Most names are local, and the references of those say little.
        Stream<String> references = sample.stream()
                .filter(use -> use.constructor == null && !target(use).path.equals(use.place.path))
                .map(Use::named)
                .distinct()
                .limit(count / 6)
                .map(named -> "{%s, \"name\": \"%s\", \"uses\": %s}".formatted(
                        declarations.get(named).fields(),
                        named.getSimpleName(),
                        list(uses.stream().filter(use -> use.named == named).map(use -> use.place.json()))));
        System.out.printf("{\"definitions\": %s, \"references\": %s}%n", list(definitions), list(references));
    }

    private static String list(Stream<String> items) {
        return items.collect(Collectors.joining(",\n", "[", "]"));
    }

    private Place target(Use use) {
        return declarations.getOrDefault(use.constructor, declarations.get(use.named));
    }

    @Override
    public Void visitClass(ClassTree tree, Void unused) {
        declare(tree, tree.getSimpleName(), end(tree.getModifiers()));
        return super.visitClass(tree, unused);
    }

    @Override
    public Void visitMethod(MethodTree tree, Void unused) {
        if (end(tree) < 0) {
            return null; // An implicit constructor.
        }
        Name name = tree.getReturnType() != null ? tree.getName() : ((ClassTree) parent()).getSimpleName();
        declare(tree, name, Math.max(end(tree.getModifiers()), end(tree.getReturnType())));
        return super.visitMethod(tree, unused);
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        declare(tree, tree.getName(), end(tree.getModifiers()));
        return super.visitVariable(tree, unused);
    }

    @Override
    public Void visitTypeParameter(TypeParameterTree tree, Void unused) {
        declare(tree, tree.getName(), 0);
        return super.visitTypeParameter(tree, unused);
    }

    @Override
    public Void visitIdentifier(IdentifierTree tree, Void unused) {
        use(tree, tree.getName().toString(), "name");
        return null;
    }

    @Override
    public Void visitMemberSelect(MemberSelectTree tree, Void unused) {
        use(tree, tree.getIdentifier().toString(), "member");
        return super.visitMemberSelect(tree, unused);
    }

    @Override
    public Void visitMemberReference(MemberReferenceTree tree, Void unused) {
        use(tree, tree.getName().toString(), "member");
        return super.visitMemberReference(tree, unused);
    }

    private void declare(Tree tree, Name name, long after) {
        int from = (int) Math.max(after, trees.getSourcePositions().getStartPosition(unit, tree));
        if (name.isEmpty() || from < 0 || end(tree) <= from) {
            return;
        }
        Pattern word = Pattern.compile(COMMENT + "|(?<![\\w$])(" + Pattern.quote(name.toString()) + ")(?![\\w$])", Pattern.DOTALL);
        for (Matcher found = word.matcher(text).region(from, (int) end(tree)); found.find(); ) {
            Element declared = trees.getElement(getCurrentPath());
            if (found.group(1) != null && declared != null) {
                declarations.putIfAbsent(declared, place(found.start()));
                return;
            }
        }
    }

    private void use(Tree tree, String name, String kind) {
        int start = (int) end(tree) - name.length();
        Element named = trees.getElement(getCurrentPath());
        if (named == null || !text.startsWith(name, start) || name.equals("this") || name.equals("super")) {
            return;
        }
        TreePath above = getCurrentPath().getParentPath();
        if (above.getLeaf() instanceof ParameterizedTypeTree generic && generic.getType() == tree) {
            tree = generic;
            above = above.getParentPath();
        }
        Element constructor = null;
        if (above.getLeaf() instanceof NewClassTree creation && creation.getIdentifier() == tree) {
            if (!compiles(above, creation.getArguments())) {
                return;
            }
            constructor = creation.getClassBody() == null ? trees.getElement(above) : superConstructor(above, creation);
            kind = "new";
        } else if (above.getLeaf() instanceof MethodInvocationTree call && call.getMethodSelect() == tree) {
            if (!compiles(above, call.getArguments())) {
                return;
            }
            kind += " call";
        }
        uses.add(new Use(place(start), name, kind, named, constructor));
    }

    /** What the implicit constructor of an anonymous class calls. */
    private Element superConstructor(TreePath path, NewClassTree creation) {
        for (Tree member : creation.getClassBody().getMembers()) {
            if (member instanceof MethodTree method && method.getReturnType() == null) {
                var first = (ExpressionStatementTree) method.getBody().getStatements().get(0);
                return trees.getElement(new TreePath(path, first.getExpression()));
            }
        }
        return null;
    }

    private boolean compiles(TreePath call, List<? extends ExpressionTree> arguments) {
        return arguments.stream()
                .map(argument -> trees.getTypeMirror(new TreePath(call, argument)))
                .allMatch(type -> type != null && type.getKind() != TypeKind.ERROR);
    }

    private Tree parent() {
        return getCurrentPath().getParentPath().getLeaf();
    }

    private long end(Tree tree) {
        return tree == null ? -1 : trees.getSourcePositions().getEndPosition(unit, tree);
    }

    private Place place(int offset) {
        long line = unit.getLineMap().getLineNumber(offset);
        String path = root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
        return new Place(path, line - 1, offset - unit.getLineMap().getStartPosition(line));
    }
}
