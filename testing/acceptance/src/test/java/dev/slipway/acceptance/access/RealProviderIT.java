package dev.slipway.acceptance.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.testkit.Ports;
import dev.slipway.testkit.SlipwayCli;
import java.net.URI;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Signs in to the web UI through a real OIDC provider. It has the tag because only {@code scripts/test --all} installs that. */
@Tag("real-node")
class RealProviderIT {
    private final String url = "http://127.0.0.1:" + Ports.free();

    @Test
    void aPersonSignsInWithTheRoleOfTheirGroupAndOthersAreRefused() throws Exception {
        try (var provider = new Glewlwyd();
                var slipway = new SlipwayCli()) {
            provider.addClient(URI.create(url + "/sign-in/oidc/callback"));
            slipway.set("SLIPWAY_OIDC_ISSUER", provider.issuer())
                    .set("SLIPWAY_OIDC_CLIENT_ID", Glewlwyd.CLIENT)
                    .set("SLIPWAY_OIDC_CLIENT_SECRET", Glewlwyd.SECRET)
                    .set("SLIPWAY_OIDC_SCOPES", "openid,staff,guests")
                    .set("SLIPWAY_OIDC_NAME_CLAIM", "email")
                    .set("SLIPWAY_OIDC_GROUPS_CLAIM", "scope")
                    .set("SLIPWAY_OIDC_GRANTS_0_GROUP", "staff")
                    .set("SLIPWAY_OIDC_GRANTS_0_ROLE", "viewer")
                    .spawn("serve", "--port", URI.create(url).getPort())
                    .awaitOutput("SLIPWAY_URL");

            var ada = new Browser();
            assertThat(signIn(ada, provider, "ada", "staff")).isEqualTo("/history");
            assertThat(ada.send(page("/")).expect(200).body()).contains("ada@example.com");
            ada.send(page("/campaigns/new")).expect(403);

            assertThat(signIn(new Browser(), provider, "eve", "guests"))
                    .isEqualTo("/sign-in?error=no-access&next=%2Fhistory");
        }
    }

    private String signIn(Browser browser, Glewlwyd provider, String person, String group) {
        URI callback = provider.authorize(
                browser.send(page("/sign-in/oidc?next=/history")).expect(303).location(), person, group);
        assertThat(callback.toString())
                .startsWith(url + "/sign-in/oidc/callback?")
                .contains("code=");
        return browser.send(HttpRequest.newBuilder(callback)).location();
    }

    private HttpRequest.Builder page(String path) {
        return HttpRequest.newBuilder(URI.create(url + path));
    }
}
