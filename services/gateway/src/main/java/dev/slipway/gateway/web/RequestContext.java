package dev.slipway.gateway.web;

import dev.slipway.gateway.caller.Caller;
import dev.slipway.gateway.caller.Permission;

/**
 * What a template needs to know about the request.
 *
 * @param live whether the browser should open the page's event stream
 * @param partial whether the response is a fragment for a page that the browser already has
 * @param fresh whether the read model is current
 * @param reasonRequired whether the installation requires a reason for starting, changing or continuing work
 */
public record RequestContext(
        Caller caller, String csrf, boolean live, boolean partial, boolean fresh, boolean reasonRequired) {

    /** Returns the caller's role and cluster selector, or an empty string if the caller's name already says as much. */
    public String roleLabel() {
        String role = caller.role().wireName();
        return caller.isLimited() ? role + " of " + caller.clusters() : role.equals(caller.name()) ? "" : role;
    }

    public boolean mayAdministerFleet() {
        return caller.may(Permission.ADMINISTER) && !caller.isLimited();
    }

    public boolean mayOperate() {
        return caller.may(Permission.OPERATE);
    }
}
