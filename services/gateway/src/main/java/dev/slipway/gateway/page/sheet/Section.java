package dev.slipway.gateway.page.sheet;

/** The entries of the main menu. */
public enum Section {
    FLEET("Fleet", "/"),
    ROLLOUTS("Rollouts", "/rollouts"),
    CAMPAIGNS("Campaigns", "/campaigns"),
    HISTORY("History", "/history");

    public final String label;
    public final String href;

    Section(String label, String href) {
        this.label = label;
        this.href = href;
    }
}
