package dev.slipway.gateway.web.model;

import java.util.List;

/**
 * One input of a form or a dialog.
 *
 * @param value what it holds at first. A tick box is ticked unless this is empty
 * @param choices the values of a drop-down list
 */
public record FormField(Type type, String name, String label, String hint, String value, List<String> choices) {
    public enum Type {
        OPTIONAL_TEXT,
        REQUIRED_TEXT,
        TICK,
        CHOICE
    }

    static FormField optional(String name, String label, String hint) {
        return new FormField(Type.OPTIONAL_TEXT, name, label, hint, "", List.of());
    }

    static FormField required(String name, String label, String hint) {
        return new FormField(Type.REQUIRED_TEXT, name, label, hint, "", List.of());
    }

    static FormField tick(String name, String label, boolean ticked) {
        return new FormField(Type.TICK, name, label, "", ticked ? "true" : "", List.of());
    }

    static FormField choice(String name, String label, String hint, List<String> choices) {
        return new FormField(Type.CHOICE, name, label, hint, "", choices);
    }

    FormField holding(String text) {
        return new FormField(type, name, label, hint, text, choices);
    }
}
