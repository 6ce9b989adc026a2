package dev.slipway.acceptance.scripts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.Checkout;
import dev.slipway.testkit.CommandResult;
import dev.slipway.testkit.RunningProgram;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.util.FileSystemUtils;

/**
 * Tests the scripts under scripts/ in a temporary checkout, with fakes of Java, Maven and micromamba that record their
 * calls.
 */
class ScriptsIT {

    private static final List<String> SCRIPTS = List.of(
            "slipway",
            "test",
            "lib/tools.sh",
            "lib/node.sh",
            "lib/vm.sh",
            "lib/containers.sh",
            "lib/jlink.options",
            "lib/kafka.pom.xml",
            "compose",
            "images",
            "lib/release.sh",
            "lib/java.options",
            "lib/serve.options");
    private static final List<String> SYSTEM_PROGRAMS = List.of(
            "bash",
            "dirname",
            "readlink",
            "find",
            "flock",
            "perl",
            "mkdir",
            "rm",
            "mv",
            "touch",
            "tail",
            "cksum",
            "cut",
            "mktemp",
            "cat",
            "sed",
            "grep",
            "chmod",
            "env");
    private static final String MAKE_PREFIX = "while [[ $1 != --prefix ]]; do shift; done; mkdir -p \"$2\"";

    @TempDir
    private Path home;

    private Path checkout;
    private Path source;

    @BeforeEach
    void createCheckout() throws IOException {
        checkout = home.resolve("my checkout");
        Files.createDirectories(checkout.resolve("scripts/lib"));
        for (String script : SCRIPTS) {
            Files.copy(
                    Checkout.file("scripts/" + script),
                    checkout.resolve("scripts/" + script),
                    StandardCopyOption.COPY_ATTRIBUTES);
        }
        source = Files.createFile(
                Files.createDirectories(checkout.resolve("apps/cli/src/main")).resolve("A.java"));
        program("jdk/bin/java", "printf '%s\\n' \"$@\"; exit 3");
        program("jdk/bin/javac", "");
        program("bin/shellcheck", "");
        program("bin/python3", "");
        program("bin/prometheus", "");
        program("bin/promtool", "");
        program("bin/helm", "");
        program("bin/actionlint", "");
        program("bin/docker-compose", "");
        program("bin/chromium", "");
        program("bin/kcat", "");
        program("bin/jq", "");
        program("bin/lua5.1", "");
        program("bin/node", "");
        program("bin/npm", "");
        program("bin/openssl", "echo OpenSSL 3.0.0");
        Files.writeString(home.resolve("jdk/release"), "JAVA_VERSION=\"21.0.9\"\n");
        program("bin/mvn", "mkdir -p apps/cli/target; touch apps/cli/target/slipway-cli.jar; echo noise");
        for (String name : SYSTEM_PROGRAMS) {
            for (String folder : System.getenv("PATH").split(File.pathSeparator)) {
                if (Files.isExecutable(Path.of(folder, name)) && Files.notExists(home.resolve("bin/" + name))) {
                    Files.createSymbolicLink(home.resolve("bin/" + name), Path.of(folder, name));
                }
            }
        }
    }

    @Test
    void theLauncherPassesOnArgumentsExitCodeAndOutput() {
        CommandResult result =
                start("slipway", "--selector", "a in (b, *)").awaitExit().assertExit(3);

        assertThat(result.stdout().lines())
                .endsWith("--selector", "a in (b, *)")
                .doesNotContain("noise");
    }

    @Test
    void commandsShareOneBuildUntilASourceChanges() throws IOException {
        List.of(start("slipway"), start("slipway"), start("slipway"))
                .forEach(run -> run.awaitExit().assertExit(3));
        assertThat(calls("mvn")).hasSize(1);

        Files.setLastModifiedTime(source, FileTime.from(Instant.now()));
        start("slipway").awaitExit().assertExit(3);
        assertThat(calls("mvn")).hasSize(2);
    }

    @Test
    void aFailedBuildShowsWhyAndRunsNothing() throws IOException {
        program("bin/mvn", "echo cannot find symbol; exit 1");

        assertThat(start("slipway").awaitExit().assertExit(1).stderr())
                .contains("cannot find symbol", "the build failed");
        assertThat(calls("java")).isEmpty();
    }

    @Test
    void withoutKubernetesOrAWayToInstallItOnlyTheUnitTestsRun() throws IOException {
        assertThat(start("test").awaitExit().assertExit(1).stderr()).contains("kube-apiserver", "install micromamba");
        assertThat(calls("mvn")).isEmpty();

        start("test", "--unit", "-Dx=y").awaitExit().assertSuccess();
        assertThat(calls("mvn")).singleElement().asString().endsWith("-Dx=y test");
    }

    @Test
    void kubernetesIsInstalledOnce() throws IOException {
        program("bin/micromamba", MAKE_PREFIX);

        start("test").awaitExit().assertSuccess();
        start("test").awaitExit().assertSuccess();

        assertThat(calls("micromamba")).singleElement().asString().contains("conda-forge", "kubernetes-server=");
        assertThat(calls("mvn")).hasSize(2).allMatch(call -> call.endsWith("verify"));
    }

    @Test
    void theDefaultTierInstallsAndBuildsOnlyWhatTheSmokeTestsNeed() throws IOException {
        for (String name : List.of("prometheus", "helm", "chromium", "kcat", "node", "python3", "shellcheck")) {
            Files.delete(home.resolve("bin/" + name));
        }
        program("bin/micromamba", MAKE_PREFIX);

        start("test").awaitExit().assertSuccess();

        assertThat(calls("micromamba")).hasSize(2).last().asString().containsPattern("conda-forge shellcheck=\\S+$");
        assertThat(calls("mvn"))
                .singleElement()
                .asString()
                .contains("-Dacceptance.tags=smoke ")
                .doesNotContain("archive");
    }

    @Test
    void aNamedTestRunsFromAnyTierAndOnlyAShippingTestBuildsTheArchive() throws IOException {
        program("bin/micromamba", MAKE_PREFIX);
        reportTests("CrashIT", "PackageIT");
        Path shipping = checkout.resolve("testing/acceptance/src/test/java/dev/slipway/acceptance/shipping");
        Files.createFile(Files.createDirectories(shipping).resolve("PackageIT.java"));

        for (String names : List.of("CrashIT", "CrashIT,PackageIT#runs*", "Pack*")) {
            start("test", "-Dit.test=" + names).awaitExit().assertSuccess();
        }

        assertThat(calls("mvn"))
                .allMatch(call -> call.contains("-Dacceptance.tags=!vm "))
                .map(call -> call.contains("-Parchive,image"))
                .containsExactly(false, true, true);
    }

    @Test
    void aNameThatMatchesNoTestFailsTheRun() throws IOException {
        program("bin/micromamba", MAKE_PREFIX);
        reportTests("CrashIT");

        assertThat(start("test", "-Dit.test=CrashIT,CarshIT")
                        .awaitExit()
                        .assertExit(1)
                        .stderr())
                .contains("no test ran for 'CarshIT'");
        assertThat(start("test", "-Dtest=NoSuchTest").awaitExit().assertExit(1).stderr())
                .contains("no test ran for 'NoSuchTest'");

        program("bin/mvn", "");
        assertThat(start("test", "-Dit.test=CrashIT").awaitExit().assertExit(1).stderr())
                .as("the report of an earlier run does not count")
                .contains("no test ran for 'CrashIT'");
    }

    @Test
    void prometheusComesFromDebianOnceOrElseFromCondaForge() throws IOException {
        Files.delete(home.resolve("bin/prometheus"));
        program("bin/micromamba", MAKE_PREFIX);
        program("bin/apt-get", "");
        program("bin/dpkg-deb", "");
        start("test", "--rootless").awaitExit().assertSuccess();
        start("test", "--rootless").awaitExit().assertSuccess();
        assertThat(calls("apt-get")).hasSize(2).last().asString().endsWith("download prometheus");
        assertThat(calls("micromamba")).noneMatch(call -> call.endsWith("prometheus"));

        Files.delete(home.resolve("bin/apt-get"));
        FileSystemUtils.deleteRecursively(checkout.resolve(".tools/prometheus"));
        start("test", "--rootless").awaitExit().assertSuccess();
        assertThat(calls("micromamba")).last().asString().endsWith("conda-forge prometheus");
    }

    @Test
    void chromiumComesFromDebianWithThePackagesThatTheMachineLacks() throws IOException {
        Files.delete(home.resolve("bin/chromium"));
        program("bin/micromamba", MAKE_PREFIX);
        program("bin/apt-get", "echo 'Reading package lists'; echo 'Inst libnss3 (3.87 Debian)'; echo 'Conf libnss3'");
        program("bin/dpkg-deb", "");

        start("test", "--rootless").awaitExit().assertSuccess();
        start("test", "--rootless").awaitExit().assertSuccess();

        assertThat(calls("apt-get"))
                .hasSize(3)
                .last()
                .asString()
                .containsPattern("download chromium( fonts-\\S+)+ libnss3$");
        assertThat(checkout.resolve(".tools/chromium/bin/chromium")).isExecutable();
    }

    @Test
    void kcatAndTheAsyncApiParserAreEachInstalledOnce() throws IOException {
        Files.delete(home.resolve("bin/kcat"));
        program("bin/micromamba", MAKE_PREFIX);
        assertThat(start("test", "--rootless").awaitExit().assertExit(1).stderr())
                .contains("kcat", "has no apt-get");

        program("bin/apt-get", "");
        program("bin/dpkg-deb", "");
        program(".real/kcat", "echo \"libraries in $LD_LIBRARY_PATH\"");
        program("bin/mvn", "mkdir -p .tools/kcat/usr/lib/any-linux-gnu; mv ~/.real .tools/kcat/usr/bin; kcat -V");
        assertThat(start("test", "--rootless").awaitExit().assertSuccess().stdout())
                .endsWith("usr/lib/any-linux-gnu\n");
        program("bin/mvn", "");
        start("test", "--rootless").awaitExit().assertSuccess();

        assertThat(calls("kcat")).containsExactly("-V");
        assertThat(calls("apt-get")).hasSize(2).last().asString().contains("download kcat librdkafka1");
        assertThat(calls("npm")).singleElement().asString().contains("--ignore-scripts", "@asyncapi/parser@");
    }

    @Test
    void theRealNodeTestNamesWhatTheMachineLacksBeforeItBuilds() throws IOException {
        program("bin/uname", "echo Darwin");
        assertRealNodeRefused("needs Linux, and this is Darwin");
        program("bin/uname", "echo Linux");
        program("bin/id", "echo 1000");
        assertRealNodeRefused(
                "needs root, to make the nodes' namespaces. Run it with sudo. To run every other test, use scripts/test --rootless.");
        program("bin/id", "echo 0");
        assertRealNodeRefused("needs unshare");
        fakeRootOnLinux();
        program("bin/unshare", "exit 1");
        assertRealNodeRefused("refuses them");
        program("bin/unshare", "");
        assertRealNodeRefused("has no apt-get");
        program("bin/apt-get", "echo Unable to locate package; exit 100");
        assertRealNodeRefused("Unable to locate package");
        assertThat(start("test", "--real-node", "--unit")
                        .awaitExit()
                        .assertExit(1)
                        .stderr())
                .contains("Give one of them");
    }

    @Test
    void theRealNodeTestJoinsTheOneMavenRunAndItsProgramsAreInstalledOnce() throws IOException {
        fakeRootOnLinux();
        program("bin/apt-get", "[[ $* != *indextargets* ]] || echo http://mirror.example/debian");
        program("bin/dpkg-deb", "");
        // Making the base image takes real programs, and DockerIT runs the result.
        Files.writeString(
                checkout.resolve("scripts/lib/containers.sh"), "make_base_image() { :; }\n", StandardOpenOption.APPEND);

        start("test", "--all").awaitExit().assertSuccess();
        start("test", "--real-node").awaitExit().assertSuccess();
        start("test", "--rootless").awaitExit().assertSuccess();

        assertThat(calls("micromamba")).hasSize(2).last().asString().contains("kubernetes-node=");
        assertThat(calls("apt-get"))
                .filteredOn(call -> call.contains(" download "))
                .satisfiesExactly(
                        call -> assertThat(call).contains("download containerd").doesNotContain("suite.list"),
                        call -> assertThat(call).endsWith("download glewlwyd"),
                        call -> assertThat(call).contains("suite.list", "docker.io"),
                        call -> assertThat(call).contains("zlib1g").doesNotContain("suite.list"));
        assertThat(calls("mvn").getFirst()).contains("kafka.pom.xml");
        assertThat(calls("mvn").stream().skip(1))
                .map(call -> call.replaceFirst(
                        ".*-Parchive,image -Dimage.base=(\\w*).* -Dacceptance.tags=(\\S*) .*", "$1 $2"))
                .containsExactly("tar !vm", "tar !vm", "scratch !real-node&!vm");
    }

    @Test
    void composeBuildsTheImageFirstUnlessAnotherIsNamed() throws IOException {
        assertThat(start("compose").awaitExit().assertExit(1).stderr()).contains("docker command is not on the PATH");
        assertThat(start("compose", "--profile", "dmeo")
                        .awaitExit()
                        .assertExit(1)
                        .stderr())
                .contains("demo or monitoring");
        Files.writeString(
                Files.createDirectories(checkout.resolve("helm/slipway")).resolve("Chart.yaml"), "appVersion: 1.2.3\n");
        program("bin/uname", "echo x86_64");
        program("bin/mvn", "touch ~/built apps/cli/target/jib-image.digest");

        program("bin/docker", "echo mirror.example/slipway:1.2.3");
        start("compose").awaitExit().assertSuccess();
        assertThat(calls("mvn")).isEmpty();

        program("bin/docker", "echo slipway:1.2.3; [[ $* != *'up --wait' || -f ~/built ]]");
        start("compose", "--profile", "demo").awaitExit().assertSuccess();
        assertThat(calls("mvn")).singleElement().asString().contains("-Dimage.goal=dockerBuild");
        assertThat(calls("docker")).anyMatch(call -> call.endsWith("--profile demo up --wait"));
    }

    @Test
    void theVirtualMachineGetsEveryDependencyAndRunsOnlyWhenAskedFor() throws IOException {
        program("bin/uname", "echo Darwin arm64");
        assertThat(start("test", "--vm").awaitExit().assertExit(1).stderr()).contains("needs Linux on x86-64");

        program("bin/uname", "echo Linux x86_64");
        program("bin/micromamba", MAKE_PREFIX);
        program("bin/apt-get", "");
        program("bin/dpkg-deb", "");
        reportTests("VirtualMachineIT");
        start("test", "--vm").awaitExit().assertSuccess();
        start("test", "-Dit.test=VirtualMachineIT#aGood*").awaitExit().assertSuccess();

        assertThat(calls("micromamba")).last().asString().endsWith("conda-forge gcc");
        assertThat(calls("apt-get"))
                .filteredOn(call -> call.contains("--simulate") && call.contains("status=/dev/null"))
                .singleElement()
                .asString()
                .contains("systemd");
        assertThat(calls("mvn"))
                .hasSize(2)
                .allMatch(
                        call -> call.contains("-Dit.test=VirtualMachineIT") && call.contains("-Dacceptance.tags=vm "));
    }

    /** Makes the fake Maven write test reports that are newer than the start of the run, even on a coarse clock. */
    private void reportTests(String... names) throws IOException {
        program("bin/mvn", """
        reports=testing/acceptance/target/failsafe-reports; mkdir -p $reports
        for name in %s; do
          report=$reports/TEST-dev.slipway.$name.xml
          until [[ $report -nt target/test-start.stamp ]]; do touch $report; done
        done""".formatted(String.join(" ", names)));
    }

    private void fakeRootOnLinux() throws IOException {
        program("bin/uname", "echo Linux");
        program("bin/id", "echo 0");
        for (String name : List.of("unshare", "setpriv", "nsenter", "mount", "umount", "pivot_root")) {
            program("bin/" + name, "");
        }
        program("bin/micromamba", MAKE_PREFIX);
    }

    private void assertRealNodeRefused(String why) throws IOException {
        assertThat(start("test", "--all").awaitExit().assertExit(1).stderr()).contains(why);
        assertThat(calls("mvn")).isEmpty();
    }

    private RunningProgram start(String script, String... arguments) {
        var command =
                new ArrayList<>(List.of(checkout.resolve("scripts/" + script).toString()));
        command.addAll(List.of(arguments));
        return new RunningProgram(
                command,
                home,
                Map.of(
                        "PATH",
                        home.resolve("bin").toString(),
                        "JAVA_HOME",
                        home.resolve("jdk").toString()));
    }

    private void program(String path, String body) throws IOException {
        Path file = home.resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(
                file, "#!/usr/bin/env bash\necho \"$*\" >>\"$HOME/" + file.getFileName() + ".calls\"\n" + body + "\n");
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }

    private List<String> calls(String program) throws IOException {
        Path calls = home.resolve(program + ".calls");
        return Files.exists(calls) ? Files.readAllLines(calls) : List.of();
    }
}
