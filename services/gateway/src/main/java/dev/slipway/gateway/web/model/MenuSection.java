package dev.slipway.gateway.web.model;

/** The entries of the main menu. */
public enum MenuSection {
    FLEET("Fleet", "/"),
    ROLLOUTS("Rollouts", "/rollouts"),
    CAMPAIGNS("Campaigns", "/campaigns"),
    POLICIES("Policies", "/policies"),
    RULES("Rules", "/rules"),
    VERSIONS("Versions", "/versions"),
    HISTORY("History", "/history");

    public final String label;
    public final String href;

    MenuSection(String label, String href) {
        this.label = label;
        this.href = href;
    }
}
