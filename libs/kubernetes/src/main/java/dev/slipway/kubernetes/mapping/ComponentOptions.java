package dev.slipway.kubernetes.mapping;

import dev.slipway.contracts.fleet.ComponentOption;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the flags and feature gates among the arguments of an RKE2 or K3s service. */
final class ComponentOptions {

    private static final int MAX_OPTIONS = 200;

    /** The service's flags that pass an argument on, with K3s's older spelling. */
    private static final Map<String, String> COMPONENTS = Map.of(
            "--kubelet-arg", "kubelet",
            "--kube-proxy-arg", "kube-proxy",
            "--kube-apiserver-arg", "kube-apiserver",
            "--kube-scheduler-arg", "kube-scheduler",
            "--kube-controller-manager-arg", "kube-controller-manager",
            "--kube-controller-arg", "kube-controller-manager",
            "--etcd-arg", "etcd");

    /** A plus or a minus before the equals sign makes the service extend its own value of the flag. */
    private static final Pattern FLAG = Pattern.compile("(?s)-*([a-z][a-z0-9_-]{0,79}?)[+-]?(?:=(.*))?");

    private static final Pattern GATE = Pattern.compile("\\s*(?:kube:)?([A-Za-z][A-Za-z0-9]{0,79})\\s*=.*");

    private ComponentOptions() {}

    static List<ComponentOption> in(List<String> arguments) {
        return IntStream.range(1, arguments.size())
                .boxed()
                .flatMap(at -> Stream.ofNullable(COMPONENTS.get(arguments.get(at - 1)))
                        .flatMap(component -> parse(component, valueAt(arguments, at))))
                .distinct()
                .limit(MAX_OPTIONS)
                .toList();
    }

    /** The Node's annotation splits every argument that starts with two dashes at its first equals sign, even a value. */
    private static String valueAt(List<String> arguments, int at) {
        String value = arguments.get(at);
        return value.equals("--feature-gates") && at + 1 < arguments.size()
                ? value + "=" + arguments.get(at + 1)
                : value;
    }

    private static Stream<ComponentOption> parse(String component, String argument) {
        Matcher flag = FLAG.matcher(argument);
        if (!flag.matches()) {
            return Stream.empty();
        }
        String name = flag.group(1).replace('_', '-');
        if (!name.equals("feature-gates")) {
            return Stream.of(new ComponentOption(component, name, false));
        }
        return Stream.ofNullable(flag.group(2))
                .flatMap(gates -> Stream.of(gates.split(",")))
                .map(GATE::matcher)
                .filter(Matcher::matches)
                .map(gate -> new ComponentOption(component, gate.group(1), true));
    }
}
