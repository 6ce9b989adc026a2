@param dev.slipway.gateway.web.RequestContext context
<label>Reason <small>${context.reasonRequired() ? "" : "optional; "}goes into the history with your name</small><input name="reason" maxlength="256" required="${context.reasonRequired()}"></label>
<label>Reference <small>such as a ticket number</small><input name="externalRef" maxlength="256"></label>
