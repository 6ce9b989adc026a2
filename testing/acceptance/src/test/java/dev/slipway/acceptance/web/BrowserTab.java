package dev.slipway.acceptance.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.deque.html.axecore.playwright.AxeBuilder;
import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.ViewportSize;
import dev.slipway.testkit.Checkout;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * A tab of a real headless Chromium. Closing it fails the test if a script failed or the page sent a request to another
 * host.
 */
public final class BrowserTab implements AutoCloseable {

    private static final int TIMEOUT_MILLIS = 90_000;
    private static final Browser CHROMIUM = launch();

    public final Page page;

    private final URI gateway;
    private final List<String> faults = new ArrayList<>();

    public BrowserTab(URI gateway) {
        this(gateway, new Browser.NewContextOptions());
    }

    public BrowserTab(URI gateway, Browser.NewContextOptions options) {
        this.gateway = gateway;
        page = CHROMIUM.newContext(options.setBaseURL(gateway.toString()).setViewportSize(1280, 800))
                .newPage();
        page.setDefaultTimeout(TIMEOUT_MILLIS);
        page.onPageError(faults::add);
        page.onDialog(dialog -> {
            faults.add("a script opened a dialog: " + dialog.message());
            dialog.dismiss();
        });
        page.onConsoleMessage(message -> {
            // Failed requests are ignored, because some tests cause them on purpose.
            if (message.type().equals("error") && !message.text().startsWith("Failed to load resource")) {
                faults.add(message.text());
            }
        });
        page.onRequest(request -> {
            if (!request.url().startsWith(gateway.toString())) {
                faults.add("asked for " + request.url());
            }
        });
    }

    /** Starts Chromium now. Otherwise the first tab starts it, which takes seconds. */
    static void startBrowser() {
        assertThat(CHROMIUM.isConnected()).isTrue();
    }

    /** Opens the path through the sign-in page. */
    public BrowserTab signIn(String token, String path) {
        page.navigate(path);
        page.getByLabel("API token").fill(token);
        press("Sign in");
        page.waitForURL(gateway + path);
        return this;
    }

    /** Waits until the live stream is connected, so that any later change has arrived through it. */
    public BrowserTab awaitLive() {
        assertShows("#link", "Live");
        return this;
    }

    Locator link(String name) {
        return page.getByRole(
                AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true));
    }

    void follow(String name) {
        link(name).first().click();
        // The next page ignores typing until its scripts have run.
        page.waitForLoadState();
    }

    void press(String name) {
        page.getByRole(
                        AriaRole.BUTTON,
                        new Page.GetByRoleOptions().setName(name).setExact(true))
                .click();
    }

    /** Opens a control's confirmation dialog and confirms it, using only the keyboard. */
    void confirmControl(String name, String reason) {
        confirmControl(link(name).first(), reason);
    }

    void confirmControl(Locator button, String reason) {
        button.press("Enter");
        PlaywrightAssertions.assertThat(page.getByLabel("Reason")).isFocused();
        page.keyboard().type(reason);
        page.keyboard().press("Enter");
        PlaywrightAssertions.assertThat(page.locator("dialog")).isHidden();
        page.waitForLoadState();
    }

    void assertShows(String selector, String text) {
        PlaywrightAssertions.assertThat(page.locator(selector)).containsText(text);
    }

    /**
     * Runs axe's accessibility checks in the light and dark themes, and saves a screenshot of each in {@code
     * target/screenshots}.
     */
    void checkAccessibility(String name) {
        for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
            page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
            page.screenshot(new Page.ScreenshotOptions()
                    .setPath(Path.of(
                            "target", "screenshots", name + "-" + scheme.name().toLowerCase(Locale.ROOT) + ".png")));
            assertThat(new AxeBuilder(page)
                            .withTags(List.of("wcag2a", "wcag2aa", "wcag21a", "wcag21aa"))
                            .setLegacyMode(true)
                            .analyze()
                            .getViolations())
                    .map(rule -> rule.getId() + ": "
                            + rule.getNodes().stream()
                                    .map(node -> node.getHtml() + node.getFailureSummary())
                                    .limit(3)
                                    .toList())
                    .as("what axe finds on %s in %s", name, scheme)
                    .isEmpty();
        }
    }

    /**
     * Checks that on a phone nothing scrolls sideways, and that the first match of each selector is visible. It saves a
     * screenshot in {@code target/screenshots}.
     */
    void checkOnPhone(String name, String... selectors) {
        ViewportSize desktop = page.viewportSize();
        page.setViewportSize(360, 740);
        page.screenshot(new Page.ScreenshotOptions()
                .setFullPage(true)
                .setPath(Path.of("target", "screenshots", name + "-phone.png")));
        assertThat(page.evaluate("""
        [...document.querySelectorAll('html, .card, dialog')]
          .filter(box => box.scrollWidth > box.clientWidth)
          .map(box => box.cloneNode().outerHTML)""")).as("what scrolls sideways on %s", name).isEqualTo(List.of());
        for (String selector : selectors) {
            PlaywrightAssertions.assertThat(page.locator(selector).first()).isVisible();
        }
        page.setViewportSize(desktop.width, desktop.height);
    }

    @Override
    public void close() {
        page.context().close();
        assertThat(faults).isEmpty();
    }

    private static Browser launch() {
        PlaywrightAssertions.setDefaultAssertionTimeout(TIMEOUT_MILLIS);
        Playwright driver = Playwright.create(
                new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
        // Otherwise the driver and the browser may outlive this JVM.
        Runtime.getRuntime().addShutdownHook(new Thread(driver::close));
        return driver.chromium()
                .launch(new BrowserType.LaunchOptions()
                        .setExecutablePath(Checkout.program("chromium"))
                        .setArgs(List.of(
                                "--disable-gpu",
                                "--disable-quic",
                                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")));
    }
}
