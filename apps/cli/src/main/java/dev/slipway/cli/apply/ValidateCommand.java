package dev.slipway.cli.apply;

import dev.slipway.cli.flags.FleetInput;
import dev.slipway.cli.flags.InputFlags;
import dev.slipway.cli.flags.SpecFlags;
import dev.slipway.cli.flags.Subcommand;
import dev.slipway.cli.terminal.OutputFormat;
import dev.slipway.cli.terminal.Shell;
import dev.slipway.cli.terminal.Table;
import dev.slipway.cli.view.CliText;
import dev.slipway.client.ExitCode;
import dev.slipway.contracts.api.Items;
import dev.slipway.formats.TranslatedInput;
import dev.slipway.formats.fleet.FleetFile;
import dev.slipway.formats.rollout.RolloutWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = {
            "Check input files, and print the Rollouts, Campaigns and rules that they translate to.",
            "It needs no cluster and no network. Its output is valid input for `slipway apply`, except that for a Fleet it lists the clusters, without opening their kubeconfigs."
        },
        footer = {
            "  slipway validate -f plans.yaml",
            "  slipway validate -f upgrades/ --set VERSION=v1.33.7+k3s1 -o json"
        })
public final class ValidateCommand extends Subcommand {
    @Mixin
    private InputFlags input = new InputFlags();

    @Mixin
    private SpecFlags specFlags = new SpecFlags();

    @Override
    public ExitCode run(Shell shell) {
        Optional<FleetInput> fleet = input.fleet(shell);
        if (fleet.isPresent()) {
            List<FleetFile.Member> members = fleet.get().file().members();
            Table table = new Table("NAME", "KUBECONFIG", "CONTEXT", "SERVER");
            members.forEach(member -> table.row(
                    member.name(),
                    CliText.orNone(member.kubeconfig()),
                    CliText.orNone(member.context()),
                    CliText.orNone(member.server())));
            print(shell, new Items<>(members), table.lines());
            return ExitCode.DONE;
        }
        TranslatedInput translated = input.read(shell, specFlags);
        List<Map<String, Object>> documents = Stream.of(
                        translated.rules().documents().stream(),
                        translated.rollouts().stream()
                                .map(rollout -> RolloutWriter.document(
                                        rollout.cluster(), rollout.request().spec())),
                        translated.campaigns().stream().map(RolloutWriter::document))
                .flatMap(Function.identity())
                .toList();
        shell.out()
                .write(
                        output() == Output.JSON
                                ? OutputFormat.json(Map.of("apiVersion", "v1", "kind", "List", "items", documents))
                                : RolloutWriter.yaml(documents));
        return ExitCode.DONE;
    }
}
