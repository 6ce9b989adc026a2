package dev.slipway.gateway.web.model;

import static java.util.Objects.requireNonNullElse;

import dev.slipway.contracts.MessageText;
import dev.slipway.contracts.WireName;
import dev.slipway.contracts.campaign.Campaign;
import dev.slipway.contracts.campaign.CampaignAmendment;
import dev.slipway.contracts.campaign.CampaignSpec;
import dev.slipway.contracts.fleet.NodeRole;
import dev.slipway.contracts.spec.Action;
import dev.slipway.contracts.spec.RolloutSpec;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Formats the values in state records for the web UI. */
public final class UiText {

    private static final DateTimeFormatter UTC_TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    /** A part of a message. {@code code} is true for a part that was in backticks, such as a command. */
    public record Phrase(String text, boolean code) {}

    private UiText() {}

    public static String actionTitle(RolloutSpec spec) {
        return switch (spec.action()) {
            case Action.Upgrade upgrade -> "Upgrade to " + upgrade.versionOrChannel();
            case Action.Job job -> "Run the " + job.title() + (spec.name() == null ? "" : " (" + spec.name() + ")");
            case Action.RestartService restart -> "Restart the service";
            case Action.Revert revert -> "Revert " + revert.title();
            case Action.RotateCertificates rotation -> "Rotate certificates";
        };
    }

    public static String name(Campaign campaign) {
        return Objects.requireNonNullElse(campaign.spec().name(), campaign.id());
    }

    /** Returns the campaign's spec with its amendment applied. */
    public static CampaignSpec specInEffect(Campaign campaign) {
        return requireNonNullElse(campaign.amendment(), CampaignAmendment.NONE).appliedTo(campaign.spec());
    }

    /** Says which clusters a campaign takes. */
    public static String selection(CampaignSpec spec) {
        String labels = spec.clusters().toString();
        List<String> names = spec.clusterNames();
        if (names == null) {
            return labels.isEmpty() ? "all clusters" : labels;
        }
        return MessageText.list(names) + (labels.isEmpty() ? "" : " (" + labels + ")");
    }

    public static String roles(List<NodeRole> roles) {
        return roles.isEmpty()
                ? "worker"
                : roles.stream().map(WireName::wireName).collect(Collectors.joining(", "));
    }

    public static String heading(WireName constant) {
        return capitalised(constant.wireName().replace('-', ' '));
    }

    public static String capitalised(String words) {
        return words.substring(0, 1).toUpperCase(Locale.ROOT) + words.substring(1);
    }

    public static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    public static String count(long count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    /** Formats a time in UTC, which is shown until the browser has converted it to its own time zone. */
    public static String utcTime(Instant at) {
        return UTC_TIME.format(at);
    }

    /** Formats a ratio as an SVG length. */
    public static String percent(double part, double whole) {
        return String.format(Locale.ROOT, "%.2f%%", whole == 0 ? 0 : 100 * part / whole);
    }

    public static List<String> labels(Map<String, String> labels) {
        return labels.entrySet().stream()
                .map(label -> label.getKey() + "=" + label.getValue())
                .sorted()
                .toList();
    }

    public static List<Phrase> phrases(String message) {
        String[] parts = message.split("`", -1);
        return parts.length % 2 == 0
                ? List.of(new Phrase(message, false))
                : IntStream.range(0, parts.length)
                        .mapToObj(index -> new Phrase(parts[index], index % 2 == 1))
                        .toList();
    }
}
