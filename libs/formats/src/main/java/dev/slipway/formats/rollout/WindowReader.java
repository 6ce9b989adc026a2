package dev.slipway.formats.rollout;

import dev.slipway.contracts.schedule.Window;
import dev.slipway.formats.text.ScheduleSyntax;
import dev.slipway.formats.yaml.YamlField;
import java.lang.reflect.Parameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a maintenance window's mapping, which takes the words of the text form as well as the API's values. */
final class WindowReader {
    private WindowReader() {}

    static Optional<Window> read(YamlField field) {
        int before = field.errors();
        RecordFields fields = RecordFields.of(Window.class);
        field.only(fields.fields().stream().map(Parameter::getName).toArray(String[]::new));
        if (!field.isMapping()) {
            return Optional.empty();
        }
        YamlField zone = field.get("timeZone");
        boolean localZone = zone.text().filter(ScheduleSyntax::isLocal).isPresent();
        Map<String, Object> values = new HashMap<>();
        values.put("days", field.get("days").each(day -> day.as(ScheduleSyntax::day)));
        values.put("weeksOfMonth", field.get("weeksOfMonth").each(week -> week.as(ScheduleSyntax::weekOfMonth)));
        values.put("daysOfMonth", field.get("daysOfMonth").each(day -> day.as(ScheduleSyntax::dayOfMonth)));
        values.put("local", field.get("local").flag(false) || localZone);
        for (String time : List.of("start", "end")) {
            field.get(time).as(ScheduleSyntax::time).ifPresent(value -> values.put(time, value));
        }
        if (!localZone) {
            zone.as(ScheduleSyntax::zone).ifPresent(value -> values.put("timeZone", value));
        }
        return field.build(before, () -> (Window) fields.create(values));
    }
}
