package dev.slipway.executor.channel;

import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code slipway.channels}.
 *
 * @param rke2 where a channel's name is looked up for an RKE2 cluster
 * @param allowedHosts those that may be asked beside the two servers, each as {@code HOST} or {@code HOST:PORT}; {@code *} is any
 * @param file answers in place of every server, so that none is asked. It is read each time
 */
@ConfigurationProperties("slipway.channels")
public record ChannelSettings(
        @DefaultValue("https://update.rke2.io/v1-release/channels")
        URI rke2,

        @DefaultValue("https://update.k3s.io/v1-release/channels")
        URI k3s,

        @DefaultValue List<String> allowedHosts,
        @DefaultValue("") String file) {
    boolean allows(URI url) {
        String place = placeOf(url);
        return url.getUserInfo() == null
                && url.getHost() != null
                && Set.of("http", "https").contains(String.valueOf(url.getScheme()))
                && Stream.concat(Stream.of(placeOf(rke2), placeOf(k3s)), allowedHosts.stream())
                        .anyMatch(allowed -> allowed.equals("*") || allowed.equalsIgnoreCase(place));
    }

    static String placeOf(URI url) {
        return url.getHost() + (url.getPort() < 0 ? "" : ":" + url.getPort());
    }
}
