package dev.slipway.gateway.hold;

import static org.springframework.web.bind.annotation.RequestMethod.DELETE;
import static org.springframework.web.bind.annotation.RequestMethod.GET;
import static org.springframework.web.bind.annotation.RequestMethod.HEAD;
import static org.springframework.web.bind.annotation.RequestMethod.OPTIONS;
import static org.springframework.web.bind.annotation.RequestMethod.PATCH;
import static org.springframework.web.bind.annotation.RequestMethod.POST;
import static org.springframework.web.bind.annotation.RequestMethod.PUT;

import dev.slipway.contracts.Json;
import dev.slipway.contracts.api.FleetLockBase;
import dev.slipway.gateway.refusal.Refusal;
import dev.slipway.gateway.view.Views;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/**
 * The FleetLock protocol over HTTP. It answers everything under its path itself, failures too, since the path holds a secret
 * that the API's own problems would repeat and log.
 */
@RestController
public final class FleetLockRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(FleetLockRoutes.class);
    private static final Pattern PATH = Pattern.compile("/fleetlock/([^/]+)/([^/]+)/v1/(pre-reboot|steady-state)");
    private static final String HEADER = "fleet-lock-protocol";

    private final Views views;
    private final FleetLock lock;
    private final FleetLockSecrets secrets;

    FleetLockRoutes(Views views, FleetLock lock, FleetLockSecrets secrets) {
        this.views = views;
        this.lock = lock;
        this.secrets = secrets;
    }

    @GetMapping("/api/v1/clusters/{cluster}/fleetlock")
    FleetLockBase base(@PathVariable String cluster) {
        return secrets.baseOf(views.read(fleet -> fleet.cluster(cluster)));
    }

    /** OPTIONS is named because Spring would otherwise answer it, with a 200. */
    @RequestMapping(
            path = "/fleetlock/**",
            method = {GET, HEAD, POST, PUT, PATCH, DELETE, OPTIONS})
    void answer(HttpServletRequest request, HttpServletResponse response) throws IOException {
        FleetLockError failure;
        try {
            carryOut(request);
            response.setStatus(HttpServletResponse.SC_OK);
            return;
        } catch (FleetLockError e) {
            failure = e;
        } catch (Refusal e) {
            failure = FleetLockError.of(e.problem().reason());
        } catch (InterruptedException e) {
            failure = FleetLockError.of(Refusal.stopping().problem().reason());
        } catch (IOException e) {
            failure = new FleetLockError(FleetLockError.Kind.BAD_REQUEST, "the body could not be read");
        } catch (RuntimeException e) {
            LOG.error("A FleetLock request failed", e);
            failure = new FleetLockError(FleetLockError.Kind.UNAVAILABLE, "the gateway failed; its log has the cause");
        }
        response.setStatus(failure.status());
        response.setHeader(HttpHeaders.ALLOW, "POST");
        response.setContentType(MediaType.APPLICATION_JSON_VALUE);
        response.getOutputStream().write(Json.MAPPER.writeValueAsBytes(failure.body()));
    }

    private void carryOut(HttpServletRequest request) throws IOException, InterruptedException {
        Matcher path = PATH.matcher(
                request.getRequestURI().substring(request.getContextPath().length()));
        if (!path.matches() || !secrets.admits(path.group(1), path.group(2))) {
            throw new FleetLockError(
                    FleetLockError.Kind.UNKNOWN_URL,
                    "this is no cluster's FleetLock URL; use what `slipway node fleetlock-url` prints, with its last slash");
        }
        if (!request.getMethod().equals("POST")) {
            throw new FleetLockError(FleetLockError.Kind.METHOD_NOT_ALLOWED, "FleetLock takes only POST");
        }
        if (!"true".equals(request.getHeader(HEADER))) {
            throw new FleetLockError(FleetLockError.Kind.BAD_REQUEST, "the header '" + HEADER + ": true' is missing");
        }
        FleetLockClient client = FleetLockClient.read(request.getInputStream());
        String clusterId = path.group(1);
        if (views.read(fleet -> fleet.clusterWithId(clusterId)).isEmpty()) {
            throw new FleetLockError(FleetLockError.Kind.UNAVAILABLE, "the cluster is not in Slipway's inventory");
        }
        if (path.group(3).equals("pre-reboot")) {
            lock.lock(clusterId, client);
        } else {
            lock.unlock(clusterId, client);
        }
    }
}
