package dev.slipway.gateway.web;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.control.Control;
import dev.slipway.contracts.control.ControlParser;
import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.commands.CommandContext;
import dev.slipway.gateway.http.StrictBodyReader;
import dev.slipway.gateway.refusal.ApiRefusal;
import dev.slipway.gateway.web.model.ClusterCondition;
import dev.slipway.gateway.web.model.Confirmation;
import dev.slipway.gateway.web.model.ConfirmationDialog;
import dev.slipway.gateway.web.model.FleetFilter;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The raw values of a form or a query string. The refusal of an invalid field names its label. */
record FormFields(Map<String, String> values) {

    /** Returns empty if the field is missing or blank. */
    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name)).map(String::strip).filter(text -> !text.isEmpty());
    }

    boolean isChecked(String name) {
        return text(name).isPresent();
    }

    <T> Optional<T> read(String name, String label, Function<String, T> parser) {
        return text(name).map(text -> ApiRefusal.unlessValid(label + ": ", () -> parser.apply(text)));
    }

    <T extends WireName> Optional<T> choice(String name, T[] choices) {
        return text(name).map(text -> named(text, choices));
    }

    /** Every field that is not part of the confirmation form itself is an argument of the control. */
    <T extends Control> T control(ControlParser<T> parser, String verb) {
        Map<String, String> arguments = new HashMap<>();
        values.keySet().forEach(name -> text(name).ifPresent(value -> arguments.put(name, value)));
        arguments.keySet().removeAll(Set.of("_csrf", "reason", "externalRef", ConfirmationDialog.HALTED));
        return ApiRefusal.unlessValid(() -> parser.parse(verb, arguments));
    }

    CommandContext commandContext(Caller caller) {
        return CommandContext.of(caller, text("externalRef").orElse(null));
    }

    /** For the forms with a preview. Their requests have no reason of their own, so the requester carries it. */
    CommandContext commandContextWithReason(Caller caller) {
        return commandContext(caller).withReason(text("reason").orElse(null));
    }

    Confirmation confirmationOf(Object request) {
        return new Confirmation(
                Json.MAPPER.writeValueAsString(request),
                text("externalRef").orElse(""),
                text("reason").orElse(""));
    }

    /** Parses the request that a preview put into the form, as strictly as the API would. */
    <T> T request(Class<T> type) {
        return StrictBodyReader.read(text("request").orElse("").getBytes(StandardCharsets.UTF_8), type);
    }

    FleetFilter fleetFilter() {
        return new FleetFilter(
                values.getOrDefault("q", ""),
                values.getOrDefault("selector", ""),
                choice("state", ClusterCondition.values()).orElse(null),
                text("version").orElse(""));
    }

    /** Returns the page number, which starts at 1. */
    Optional<Integer> page() {
        return text("page").filter(text -> text.matches("\\d{1,6}")).map(Integer::valueOf);
    }

    static int wholeNumber(String text) {
        if (!text.matches("\\d{1,6}")) {
            throw new IllegalArgumentException("'" + MessageText.excerpt(text, 70) + "' is not a whole number");
        }
        return Integer.parseInt(text);
    }

    static <T extends WireName> T named(String text, T[] choices) {
        return Stream.of(choices)
                .filter(choice -> choice.wireName().equals(text))
                .findFirst()
                .orElseThrow(() -> ApiRefusal.invalid("'" + MessageText.excerpt(text, 70) + "' is none of "
                        + MessageText.list(
                                Stream.of(choices).map(WireName::wireName).toList())));
    }
}
