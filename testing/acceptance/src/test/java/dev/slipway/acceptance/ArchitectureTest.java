package dev.slipway.acceptance;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.event.Event;
import dev.slipway.contracts.token.Ledger;
import dev.slipway.contracts.token.Token;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("slipway-testkit"))
            .importPackages("dev.slipway");

    private static final String[] DECISIONS = {
        "dev.slipway.audit",
        "dev.slipway.inventory.cluster",
        "dev.slipway.planner.budget",
        "dev.slipway.planner.campaign",
        "dev.slipway.planner.policy",
        "dev.slipway.planner.preflight",
        "dev.slipway.planner.rules",
        "dev.slipway.planner.commands",
        "dev.slipway.planner.decision",
        "dev.slipway.planner.gates",
        "dev.slipway.planner.lifecycle",
        "dev.slipway.planner.state",
        "dev.slipway.planner.status",
        "dev.slipway.planner.tasks",
        "dev.slipway.planner.tokens",
        "dev.slipway.planner.hold",
        "dev.slipway.planner.ledger",
        "dev.slipway.planner.rollout",
        "dev.slipway.executor.eviction",
        "dev.slipway.executor.forecast",
        "dev.slipway.executor.gates.rules",
        "dev.slipway.executor.node",
        "dev.slipway.registry.identity"
    };

    private static final String[] PLAIN_JAVA = {
        "dev.slipway.contracts..",
        "dev.slipway.protocol..",
        "org.jspecify..",
        "java.lang..",
        "java.time..",
        "java.util",
        "java.util.function",
        "java.util.regex",
        "java.util.stream"
    };

    /** Everything in planner.suc but the two classes that talk to the cluster. */
    private static final DescribedPredicate<JavaClass> SUC_DECISIONS = DescribedPredicate.describe(
            "decide about Plans",
            type -> type.getPackageName().equals("dev.slipway.planner.suc")
                    && !Set.of("SucPlanController", "SucPlanInformer")
                            .contains(topLevel(type).getSimpleName()));

    private static final DescribedPredicate<JavaClass> PURE =
            resideInAnyPackage(DECISIONS).or(SUC_DECISIONS);

    @Test
    void decisionsArePlainJava() {
        classes()
                .that()
                .resideInAnyPackage(DECISIONS)
                .should()
                .onlyDependOnClassesThat(resideInAnyPackage(DECISIONS).or(resideInAnyPackage(PLAIN_JAVA)))
                .check(PRODUCT);
    }

    /** A Plan arrives as a JSON tree and is translated by the formats library, so these classes may use both. */
    @Test
    void decisionsAboutPlansDoNoInputOrOutput() {
        classes()
                .that(SUC_DECISIONS)
                .should()
                .onlyDependOnClassesThat(PURE.or(resideInAnyPackage(PLAIN_JAVA))
                        .or(resideInAnyPackage(
                                "dev.slipway.formats..",
                                "tools.jackson.databind",
                                "tools.jackson.databind.json",
                                "tools.jackson.databind.node")))
                .check(PRODUCT);
    }

    @Test
    void decisionsUseNoClockAndNoRandomness() {
        Set<String> owners = Set.of("System", "Thread", "Clock", "Random");
        Set<String> methods = Set.of("now", "random", "randomUUID");
        DescribedPredicate<JavaAccess<?>> impure = DescribedPredicate.describe(
                "is the JDK's clock, randomness or environment",
                call -> call.getTargetOwner().getPackageName().startsWith("java.")
                        && (owners.contains(call.getTargetOwner().getSimpleName())
                                || methods.contains(call.getName())));
        // No decision depends on the random id that SucPlanReconciler gives each command that it sends.
        DescribedPredicate<JavaAccess<?>> commandId = DescribedPredicate.describe(
                "is the id of a command for a Plan",
                call -> call.getOriginOwner().getSimpleName().equals("SucPlanReconciler")
                        && call.getName().equals("randomUUID"));

        noClasses()
                .that(PURE)
                .should()
                .accessTargetWhere(impure.and(DescribedPredicate.not(commandId)))
                .check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"inventory", "planner", "executor", "registry", "gateway"})
    void onlyTheAppsDependOnAService(String service) {
        String own = "dev.slipway." + service + "..";

        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyHaveDependentClassesThat()
                .resideInAnyPackage(own, "dev.slipway.server..", "dev.slipway.cli..")
                .check(PRODUCT);
    }

    @Test
    void theSimulatorSharesNoCodeWithWhatItTests() {
        noClasses()
                .that()
                .resideInAPackage("dev.slipway.simulator..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.slipway.contracts..",
                        "dev.slipway.protocol..",
                        "dev.slipway.runtime..",
                        "dev.slipway.kubernetes..")
                .check(PRODUCT);
    }

    /** The records have methods that the planner decides by, such as a share of the workers. The audit may only read fields. */
    @Test
    void theAuditSharesNoLogicWithThePlanner() {
        classes()
                .that()
                .resideInAPackage("dev.slipway.audit..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.slipway.audit..", "dev.slipway.contracts..", "org.jspecify..", "java..")
                .check(PRODUCT);
        noClasses()
                .that()
                .resideInAPackage("dev.slipway.audit..")
                .should()
                .accessTargetWhere(
                        DescribedPredicate.describe("is logic in the contracts", ArchitectureTest::isContractLogic))
                .check(PRODUCT);
    }

    private static boolean isContractLogic(JavaAccess<?> access) {
        if (access instanceof JavaFieldAccess
                || !access.getTargetOwner().getPackageName().startsWith("dev.slipway.contracts")) {
            return false;
        }
        Class<?> owner = access.getTargetOwner().reflect();
        boolean readsAField = owner.isRecord()
                ? Stream.of(owner.getRecordComponents())
                        .anyMatch(field -> field.getName().equals(access.getName()))
                : owner == Event.class && access.getName().equals("about");
        return !readsAField && owner != MessageText.class;
    }

    @Test
    void theRuntimeKnowsNoDomainType() {
        noClasses()
                .that()
                .resideInAPackage("dev.slipway.runtime..")
                .should()
                .dependOnClassesThat(resideInAnyPackage(
                                "dev.slipway.contracts.campaign..",
                                "dev.slipway.contracts.fleet..",
                                "dev.slipway.contracts.identity..",
                                "dev.slipway.contracts.mark..",
                                "dev.slipway.contracts.rollout..",
                                "dev.slipway.contracts.token..",
                                "dev.slipway.protocol.state..",
                                "dev.slipway.protocol.task..")
                        .or(DescribedPredicate.describe(
                                "are commands of one service",
                                (JavaClass type) -> type.getName()
                                        .matches("dev\\.slipway\\.protocol\\.command\\.\\w+Command(\\$.*)?"))))
                .check(PRODUCT);
    }

    @Test
    void theFormatsOnlyTranslate() {
        noClasses()
                .that()
                .resideInAPackage("dev.slipway.formats..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.slipway.protocol..", "dev.slipway.runtime..", "java.net..")
                .check(PRODUCT);
    }

    @Test
    void onlyTheNodeBudgetGrants() {
        noClasses()
                .that()
                .doNotHaveFullyQualifiedName("dev.slipway.planner.budget.NodeBudget")
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "makes a grant",
                        (JavaAccess<?> call) -> call.getName().equals("<init>")
                                && call.getTargetOwner().getName().endsWith("Verdict$Granted")))
                .check(PRODUCT);
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.slipway.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    /** The other classes only restate a token that exists: from a Node's mark, from its Token record, or as a copy. */
    @Test
    void onlyAGrantedVerdictCreatesALedgerEntry() {
        Set<String> allowed = Set.of(
                "dev.slipway.planner.budget.GrantVerdict$Granted",
                "dev.slipway.planner.ledger.MarkRecovery",
                Ledger.Entry.class.getName());
        noClasses()
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        "creates a ledger entry without a grant",
                        (JavaAccess<?> call) -> call.getName().equals("<init>")
                                && call.getTargetOwner().isEquivalentTo(Ledger.Entry.class)
                                && !allowed.contains(call.getOriginOwner().getName())
                                && !call.getOrigin().getFullName().equals(Token.class.getName() + ".entry()")))
                .check(PRODUCT);
    }

    @Test
    void thePlannersDecisionClassesHaveNoCycles() {
        slices().assignedFrom(new SliceAssignment() {
                    @Override
                    public SliceIdentifier getIdentifierOf(JavaClass type) {
                        return PURE.test(type) && type.getPackageName().startsWith("dev.slipway.planner.")
                                ? SliceIdentifier.of(
                                        sealedRoot(topLevel(type).reflect()).getName())
                                : SliceIdentifier.ignore();
                    }

                    @Override
                    public String getDescription() {
                        return "the planner's top-level decision classes";
                    }
                })
                .should()
                .beFreeOfCycles()
                .check(PRODUCT);
    }

    private static JavaClass topLevel(JavaClass type) {
        return type.getEnclosingClass().map(ArchitectureTest::topLevel).orElse(type);
    }

    /** A sealed interface and its subtypes name each other, and count as one class. */
    private static Class<?> sealedRoot(Class<?> type) {
        return Stream.of(type.getInterfaces())
                .filter(parent -> parent.isSealed() && parent.getPackage().equals(type.getPackage()))
                .findFirst()
                .orElse(type);
    }
}
