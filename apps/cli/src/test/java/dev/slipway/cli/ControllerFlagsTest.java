package dev.slipway.cli;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ControllerFlagsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        controller                                                   | nothing to watch
        controller --resource-namespace retail=                      | has an empty selector
        controller --resource-namespace Retail=*                     | is not a namespace
        controller --resource-namespace retail=a=b=c                 | is not a label selector
        controller --discover argocd                                 | KUBERNETES_SERVICE_HOST is not set
        controller --discover argocd --gateway-certificate none.crt  | cannot be read as a certificate
        serve --discover argocd                                      | needs --in-cluster
        crds -o json                                                 | only YAML
        """)
    void refusesBeforeAnythingStarts(String arguments, String words) {
        CliRun.of(Map.of("SLIPWAY_URL", "http://slipway.invalid", "SLIPWAY_API_TOKEN", "unused"), arguments.split(" "))
                .assertRefused(2, words);
    }
}
