// Writes a key for `python -m tests.bench.languages` from the resolution of the Kotlin compiler's K1 front end.
//
//     java -cp kotlin-compiler.jar tests/bench/keys/KotlinKey.java FOLDER CLASSPATH [COUNT [SEED]] > KEY
//
// FOLDER is compiled as one JVM module, and CLASSPATH holds Kotlin's standard library. It samples uniformly among the
// names that resolve inside the project. A primary constructor counts as its class.

import com.intellij.openapi.util.Disposer;
import com.intellij.psi.*;
import com.intellij.psi.util.PsiTreeUtil;
import java.io.File;
import java.nio.file.Path;
import java.util.*;
import java.util.stream.*;
import org.jetbrains.kotlin.cli.common.config.ContentRootsKt;
import org.jetbrains.kotlin.cli.common.messages.MessageCollector;
import org.jetbrains.kotlin.cli.jvm.compiler.*;
import org.jetbrains.kotlin.cli.jvm.config.JvmContentRootsKt;
import org.jetbrains.kotlin.config.*;
import org.jetbrains.kotlin.descriptors.*;
import org.jetbrains.kotlin.psi.*;
import org.jetbrains.kotlin.resolve.*;
import org.jetbrains.kotlin.resolve.calls.model.*;
import org.jetbrains.kotlin.resolve.calls.util.CallUtilKt;

class KotlinKey {
    record Use(PsiElement name, String kind, PsiElement target, PsiElement named) {}

    private static Path root;

    public static void main(String[] arguments) throws Exception {
        root = Path.of(arguments[0]).toRealPath();
        var configuration = new CompilerConfiguration();
        configuration.put(CommonConfigurationKeys.MODULE_NAME, "key");
        configuration.put(CommonConfigurationKeys.MESSAGE_COLLECTOR_KEY, MessageCollector.Companion.getNONE());
        configuration.put(JVMConfigurationKeys.JDK_HOME, new File(System.getProperty("java.home")));
        ContentRootsKt.addKotlinSourceRoot(configuration, root.toString());
        JvmContentRootsKt.addJvmClasspathRoots(configuration, Stream.of(arguments[1].split(File.pathSeparator)).map(File::new).toList());
        var environment = KotlinCoreEnvironment.createForProduction(Disposer.newDisposable(), configuration, EnvironmentConfigFiles.JVM_CONFIG_FILES);
        List<KtFile> files = environment.getSourceFiles().stream().filter(file -> !file.isScript())
                .sorted(Comparator.comparing(KtFile::getVirtualFilePath)).toList();
        BindingContext resolved = TopDownAnalyzerFacadeForJVM.analyzeFilesWithJavaIntegration(
                environment.getProject(), files, new NoScopeRecordCliBindingTrace(environment.getProject()), configuration,
                environment::createPackagePartProvider).getBindingContext();
        List<Use> uses = files.stream()
                .flatMap(file -> PsiTreeUtil.findChildrenOfType(file, KtSimpleNameExpression.class).stream())
                .map(name -> use(name, resolved))
                .filter(Objects::nonNull)
                .toList();
        System.err.printf("%d files, %d uses%n", files.size(), uses.size());
        print(uses, arguments.length > 2 ? Integer.parseInt(arguments[2]) : 300, arguments.length > 3 ? Long.parseLong(arguments[3]) : 0);
        System.exit(0);
    }

    private static Use use(KtSimpleNameExpression name, BindingContext resolved) {
        DeclarationDescriptor meant = resolved.get(BindingContext.REFERENCE_TARGET, name);
        ResolvedCall<?> call = CallUtilKt.getResolvedCall(name, resolved);
        boolean isLabel = name instanceof KtLabelReferenceExpression;
        if (meant == null || name.getIdentifier() == null || isLabel || (call != null && !call.getStatus().isSuccess())) {
            return null;
        }
        if (call instanceof VariableAsFunctionResolvedCall invoked) {
            meant = invoked.getVariableCall().getResultingDescriptor();
        }
        ClassifierDescriptor holder = resolved.get(BindingContext.SHORT_REFERENCE_TO_COMPANION_OBJECT, name);
        meant = holder != null ? holder : meant;
        PsiElement declaration = DescriptorToSourceUtils.descriptorToDeclaration(meant.getOriginal());
        PsiElement named = meant instanceof ConstructorDescriptor made
                ? DescriptorToSourceUtils.descriptorToDeclaration(made.getConstructedClass())
                : declaration;
        PsiElement target = declaration instanceof KtSecondaryConstructor secondary ? secondary.getConstructorKeyword() : nameOf(named);
        // `it`, `field` and `copy` are declared by no name, or by another.
        if (target == null || nameOf(named) == null || !nameOf(named).getText().equals(name.getText())) {
            return null;
        }
        PsiElement before = PsiTreeUtil.prevLeaf(name);
        String kind = meant instanceof ConstructorDescriptor ? "new"
                : (before != null && before.getText().endsWith(".") ? "member" : "name") + (meant instanceof FunctionDescriptor ? " call" : "");
        return new Use(name, kind, target, nameOf(named));
    }

    private static PsiElement nameOf(PsiElement declaration) {
        return declaration instanceof KtNamedDeclaration named ? named.getNameIdentifier() : null;
    }

    private static void print(List<Use> uses, int count, long seed) {
        List<Use> sample = new ArrayList<>(uses);
        Collections.shuffle(sample, new Random(seed));
        sample = sample.subList(0, Math.min(count, sample.size()));
        Stream<String> definitions = sample.stream().map(use -> "{%s, \"name\": \"%s\", \"class\": \"%s\", \"targets\": [{%s}]}"
                .formatted(place(use.name), use.name.getText(), use.kind, place(use.target)));
        // Most names are local, and the references of those say little.
        Stream<String> references = sample.stream()
                .filter(use -> use.named.getContainingFile() != use.name.getContainingFile())
                .map(Use::named)
                .distinct()
                .limit(count / 6)
                .map(named -> "{%s, \"name\": \"%s\", \"uses\": %s}".formatted(
                        place(named),
                        named.getText(),
                        list(uses.stream().filter(use -> use.named == named).map(use -> "{" + place(use.name) + "}"))));
        System.out.printf("{\"definitions\": %s, \"references\": %s}%n", list(definitions), list(references));
    }

    private static String list(Stream<String> items) {
        return items.collect(Collectors.joining(",\n", "[", "]"));
    }

    private static String place(PsiElement name) {
        PsiFile file = name.getContainingFile();
        String before = file.getText().substring(0, name.getTextRange().getStartOffset());
        String path = root.relativize(Path.of(file.getVirtualFile().getPath())).toString().replace('\\', '/');
        long line = before.chars().filter(letter -> letter == '\n').count();
        return "\"path\": \"%s\", \"line\": %d, \"character\": %d".formatted(path, line, before.length() - before.lastIndexOf('\n') - 1);
    }
}
